import Foundation

/// A folder whose files are for the owner only.
struct Folder {
    static let inboxName: String = "crashes"

    /// Absolute, so that the program may change its working directory.
    let path: String

    private init(path: String) {
        self.path = path
    }

    init(_ url: URL) throws {
        guard url.isFileURL else { throw LogError(invalid: "\(url) is not a file URL") }
        path = url.absoluteURL.path
    }

    init(containing file: URL) throws {
        path = (try Folder(file).path as NSString).deletingLastPathComponent
    }

    /// Where the backtracer leaves its files.
    var inbox: Folder { Folder(path: path(of: Folder.inboxName)) }

    func path(of name: String) -> String { "\(path)/\(name)" }

    /// Creates it and any missing parents. One that exists keeps its permissions, since it may be a shared one.
    func create() throws {
        func make() throws { try attempt("create \(path)", ignoring: EEXIST) { mkdir(path, 0o700) } }
        do {
            try make()
        } catch let error as LogError where error.code == .ENOENT && path.utf8.count > 1 {
            try Folder(path: (path as NSString).deletingLastPathComponent).create()
            try make()
        }
    }

    /// Runs `body` while no other logger, in any process, uses the folder. The system unlocks it if this one dies.
    func locked<Result>(creating: Bool = true, _ body: () throws -> Result) throws -> Result {
        // Someone may have cleared the logs by deleting it.
        if creating { try create() }
        let folder: File = try File(path, O_RDONLY | O_DIRECTORY)
        try folder.lock(LOCK_EX)
        // Closing is not enough: a child process that is being launched shares the descriptor.
        defer { _ = try? folder.lock(LOCK_UN) }
        return try body()
    }

    /// Sorted.
    func names() throws -> [String] {
        do {
            return try FileManager.default.contentsOfDirectory(atPath: path).sorted()
        } catch {
            throw LogError(error, "list \(path)")
        }
    }

    func contents(of name: String) throws -> Data {
        do {
            return try Data(contentsOf: URL(fileURLWithPath: path(of: name)))
        } catch {
            throw LogError(error, "read \(path(of: name))")
        }
    }

    /// Writes the file whole or not at all. Foundation's atomic write would let others read it.
    func save(_ name: String, writing contents: (File) throws -> Void) throws {
        let draft: String = ".\(name).new"
        try remove(draft)
        defer { try? remove(draft) }
        let file: File = try File(path(of: draft), O_WRONLY | O_CREAT | O_EXCL)
        try contents(file)
        try file.synchronize()
        try move(draft, to: path(of: name))
    }

    func move(_ name: String, to destination: String) throws {
        try attempt("create \(destination)") { rename(path(of: name), destination) }
    }

    func remove(_ name: String) throws {
        try attempt("remove \(path(of: name))", ignoring: ENOENT) { unlink(path(of: name)) }
    }
}
