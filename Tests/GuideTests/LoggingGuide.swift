import Foundation
import SignalKitLogging
import SwiftSignalKit
import TestSupport
import XCTest

/// In XCTest, which runs one test at a time, because the shared logger belongs to the whole process.
final class LoggingGuide: XCTestCase {
    func testLoggingAndCollecting() throws {
        let (temporary, previous) = (try TemporaryFolder(), Logger.shared)
        defer { Logger.shared = previous }
        let (folder, attachment, text, id) = (temporary["logs"], temporary["report.txt"], "See you at noon", 7)

        Logger.shared = try Logger(directory: folder)
        Logger.shared.log("Chat", "sent \(private: text) to chat \(id)")

        LogBridge.log("Sync", "chat \(id) is behind", level: .warning)

        try Logger.shared.collectLogs(into: attachment)

        let lines = try String(contentsOf: attachment, encoding: .utf8).split(separator: "\n").dropFirst()
        XCTAssertEqual(
            lines.map { $0.split(separator: " ", maxSplits: 2)[2] },
            ["info [Chat] sent [[redacted]] to chat 7", "warning [Sync] chat 7 is behind"])
    }

    func testReadingCrashReports() throws {
        let temporary = try TemporaryFolder()
        try FileManager.default.copyItem(at: fixture("Logging/format-1"), to: temporary["logs"])
        let (logger, offered) = (try Logger(directory: temporary["logs"]), Inbox<String>())
        let offerToSend = offered.put

        for report in try logger.crashReports() {
            offerToSend(report.description)
            try logger.removeCrashReport(report)
        }

        XCTAssert(try offered.next().contains("failFatally"))
        XCTAssertEqual(try logger.crashReports(), [])
    }
}
