import SwiftSignalKit

/// Takes in what ended processes left in a folder. Only to be used while it is locked.
struct Recovery {
    let folder: Folder
    let limits: Limits

    /// Crashes come first, since their reports quote the backlogs.
    func run() throws {
        // Chosen before the import, so that a process that crashes after it keeps its backlog.
        let orphans: [QueueFile] = try QueueFile.all(in: folder).filter { try $0.isAbandoned() }
        try CrashInbox(folder: folder).importAll()
        for orphan in orphans {
            do {
                try adopt(orphan.open(), of: orphan.processID)
            } catch Ring.Defect.newerVersion {
                continue
            } catch Ring.Defect.damaged {
                var file: LogFile = try LogFile(newestIn: folder, limits: limits)
                try file.append(
                    LogEntry(notice: "the queue of process \(orphan.processID) is damaged; entries may be lost").line)
            }
            try orphan.remove()
        }
    }

    private func adopt(_ backlog: Backlog, of processID: Int32) throws {
        guard backlog.isWaiting(before: backlog.end) else { return }
        var notice: [UInt8] =
            LogEntry(notice: "process \(processID) ended before writing the following entries; some may repeat").line
        var file: LogFile = try LogFile(newestIn: folder, limits: limits)
        try file.append(backlog, upTo: backlog.end) { batch in
            // After a power cut, parts of the file may never have reached the disk.
            let lines: [ArraySlice<UInt8>] = batch.lines.split(separator: Format.newline)
            let sound: [LogEntry] = lines.compactMap { LogEntry(line: $0.text) }
            let loss: [UInt8] = LogEntry(lost: batch.lost + UInt64(lines.count - sound.count))?.line ?? []
            return replace(&notice, with: []) + loss + sound.flatMap(\.line)
        }
    }
}
