import Foundation

/// The newest of a folder's numbered log files. Only to be used while the folder is locked.
struct LogFile {
    private static let header: [UInt8] = Array("# SignalKitLogging \(Format.version)\n".utf8)
    /// Enough for the logger's own lines before a batch.
    private static let noticeRoom: Int = 256

    private let folder: Folder
    private let limits: Limits
    private let number: Int
    private let file: File
    private var size: Int
    /// What must precede the next line: the header, or the end of a line that a dying process left unfinished.
    private var lead: [UInt8] = []

    static func name(_ number: Int) -> String {
        var digits: [UInt8] = []
        digits.append(decimal: number, width: 6)
        return "log-\(digits.text).txt"
    }

    /// Oldest first.
    static func numbers(in folder: Folder) throws -> [Int] {
        try folder.names().compactMap { found in
            found.between("log-", ".txt")?.utf8.decimal.flatMap { name($0) == found ? $0 : nil }
        }.sorted()
    }

    init(newestIn folder: Folder, limits: Limits) throws {
        try self.init(number: LogFile.numbers(in: folder).last ?? 1, folder: folder, limits: limits)
        // A file of another version is left as it is.
        if size > 0, try file.read(LogFile.header.count) != LogFile.header { try rotate() }
    }

    private init(number: Int, folder: Folder, limits: Limits) throws {
        (self.folder, self.limits, self.number) = (folder, limits, number)
        file = try File(folder.path(of: LogFile.name(number)), O_RDWR | O_CREAT | O_APPEND)
        size = try file.size()
        if size == 0 {
            lead = LogFile.header
        } else if try file.read(1, at: size - 1) != [Format.newline] {
            lead = [Format.newline]
        }
    }

    /// The bytes that still fit.
    private var room: Int { limits.fileSize - size - lead.count }

    /// Appends all of `lines` or none, in a new file if they do not fit.
    mutating func append(_ lines: [UInt8]) throws {
        if lines.count > room { try rotate() }
        do {
            try file.write(lead + lines)
        } catch {
            try? file.truncate(to: size)
            throw error
        }
        size += lead.count + lines.count
        lead = []
    }

    /// Appends the `text` of each batch of `backlog` until the position `end` is reached.
    mutating func append(_ backlog: Backlog, upTo end: UInt64, text: (Backlog.Batch) -> [UInt8]) throws {
        while true {
            let batch: Backlog.Batch = backlog.nextBatch(fitting: room - LogFile.noticeRoom)
            try append(text(batch))
            backlog.settle(batch)
            if batch.end >= end { return }
        }
    }

    private mutating func rotate() throws {
        self = try LogFile(number: number + 1, folder: folder, limits: limits)
        for old in try LogFile.numbers(in: folder).dropLast(limits.fileCount) { try folder.remove(LogFile.name(old)) }
    }
}
