import Foundation
import TestSupport

@testable import SignalKitLogging

extension TemporaryFolder {
    var logs: URL { self["logs"] }

    func logger(maxFileCount: Int = 1000, maxQueueSize: Int = 2 << 20) throws -> Logger {
        try Logger(directory: logs, maxFileSize: 16 << 10, maxFileCount: maxFileCount, maxQueueSize: maxQueueSize)
    }

    func names(_ prefix: String) throws -> [String] {
        try Folder(logs).names().filter { $0.hasPrefix(prefix) }
    }

    /// Every line of every log file but the headers, oldest first.
    func lines() throws -> [String] {
        try names("log-").flatMap { name in
            try Data(contentsOf: logs.appendingPathComponent(name)).split(separator: 10).dropFirst().map(\.text)
        }
    }

    func messages(_ tag: String? = nil) throws -> [String] {
        try lines().compactMap(LogEntry.init(line:)).filter { tag == nil || $0.tag == tag }.map(\.message)
    }

    /// Runs `body` while no logger can write.
    func stalled(_ body: () throws -> Void) throws {
        try Folder(logs).locked(body)
    }
}

/// The sum of the counts in the logger's notices of loss.
func lostCount(in messages: [String]) -> Int {
    messages.compactMap { $0.between("entries lost: ", "").flatMap { Int($0) } }.reduce(0, +)
}
