import Foundation

/// The file that holds one logger's backlog. Only to be used while the folder is locked.
struct QueueFile {
    let folder: Folder
    let name: String
    let processID: Int32

    /// Names a new one for this process.
    init(newIn folder: Folder) {
        (self.folder, processID) = (folder, getpid())
        name = "queue-\(processID)-\(String(UInt64.random(in: .min ... .max), radix: 36)).bin"
    }

    private init?(name: String, folder: Folder) {
        guard let parts = name.between("queue-", ".bin")?.split(separator: "-"), parts.count == 2,
            let processID = Int32(parts[0])
        else { return nil }
        (self.folder, self.name, self.processID) = (folder, name, processID)
    }

    static func all(in folder: Folder) throws -> [QueueFile] {
        try folder.names().compactMap { QueueFile(name: $0, folder: folder) }
    }

    /// Creates the file, which is in use for as long as the backlog lives.
    func create(capacity: Int) throws -> Backlog {
        let file: File = try File(folder.path(of: name), O_RDWR | O_CREAT | O_EXCL)
        do {
            #if !canImport(Darwin)
            try file.lock(LOCK_EX)
            #endif
            return Backlog(try Ring(creating: file, capacity: capacity))
        } catch {
            try? remove()
            throw error
        }
    }

    func open() throws -> Backlog {
        Backlog(try Ring(opening: File(folder.path(of: name), O_RDWR)))
    }

    /// Whether its logger is gone.
    func isAbandoned() throws -> Bool {
        #if canImport(Darwin)
        // iOS ends an app that is suspended while it has a lock in a shared container.
        return !processExists(processID)
        #else
        // A lock tells more than a process number, which is reused and means nothing in another container.
        return try File(folder.path(of: name), O_RDONLY).lock(LOCK_SH | LOCK_NB)
        #endif
    }

    func remove() throws {
        try folder.remove(name)
    }
}

func processExists(_ processID: Int32) -> Bool {
    // Signal 0 only asks.
    processID > 0 && (kill(processID, 0) == 0 || errno != ESRCH)
}
