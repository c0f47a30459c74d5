import Foundation
import SwiftSignalKit

/// Moves one logger's lines from its backlog to the log files, on a queue of its own.
final class Writer: Sendable {
    let folder: Folder
    /// Its subscribers must move to another queue.
    let failure: ValuePromise<LogError?> = ValuePromise(nil, ignoreRepeated: true)
    private let limits: Limits
    private let queueFile: QueueFile
    private let backlog: Backlog
    private let queue: Queue = Queue(name: "Logger", qos: .utility)
    private let isScheduled: Guarded<Bool> = Guarded(false)

    init(folder: Folder, limits: Limits) throws {
        let queueFile: QueueFile = QueueFile(newIn: folder)
        var notices: [String] = []
        let backlog: Backlog
        do {
            backlog = try folder.locked {
                // Not left to the queue: a program that crashes at each launch would pile up files.
                do {
                    try Recovery(folder: folder, limits: limits).run()
                } catch {
                    notices.append("what earlier runs left must wait. \(error)")
                }
                return try queueFile.create(capacity: limits.queueSize)
            }
        } catch let error as LogError where error.isOutOfSpace {
            backlog = Backlog(try Ring(inMemoryWithCapacity: limits.queueSize))
            notices.append("the queue is in memory only, so a crash report will have no last lines. \(error)")
        }
        (self.folder, self.limits, self.queueFile, self.backlog) = (folder, limits, queueFile, backlog)
        for notice in notices { enqueue(LogEntry(notice: notice).line) }
    }

    func enqueue(_ line: [UInt8]) {
        backlog.append(line)
        if isScheduled.update({ replace(&$0, with: true) }) { return }
        queue.justDispatch { [self] in
            isScheduled.update { $0 = false }
            drain()
        }
    }

    func flush() -> Bool {
        var isWritten: Bool = false
        queue.sync { isWritten = drain() }
        return isWritten
    }

    /// To be called after the last line. What cannot be written stays for the next start.
    func close() {
        queue.justDispatch { [self] in
            if drain() { try? folder.locked(creating: false, queueFile.remove) }
        }
    }

    /// Lines that arrive meanwhile may be left to the next turn, so that a flood cannot hold up a flush.
    @discardableResult
    private func drain() -> Bool {
        let end: UInt64 = backlog.end
        guard backlog.isWaiting(before: end) else { return true }
        do {
            try folder.locked {
                var file: LogFile = try LogFile(newestIn: folder, limits: limits)
                try file.append(backlog, upTo: end) { (LogEntry(lost: $0.lost)?.line ?? []) + $0.lines }
                // The disk is back, and may have held up the recovery too. Otherwise the next start reports why not.
                if case .some(.some) = failure.value { try? Recovery(folder: folder, limits: limits).run() }
            }
            failure.set(nil)
            return true
        } catch {
            failure.set(LogError(error, "write the log in \(folder.path)"))
            return false
        }
    }
}
