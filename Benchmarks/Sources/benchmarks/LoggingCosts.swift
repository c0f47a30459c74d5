import Foundation
import SignalKitLogging
import SwiftSignalKit

/// Prints what a log call costs its caller, and fails if one that is filtered out allocates.
func reportLogging() throws {
    try withTemporaryFolder { folder in
        let (logger, previous): (Logger, Logger) = (
            try Logger(directory: folder, maxQueueSize: 32 << 20), Logger.shared
        )
        Logger.shared = logger
        defer { Logger.shared = previous }
        let (count, text): (Int, String) = (100_000, String(repeating: "a private message ", count: 4))
        let calls: [(name: String, isFiltered: Bool, call: (Int) -> Void)] = [
            ("filtered", true, { logger.log("Chat", "sent \(private: text) to chat \($0)", level: .debug) }),
            ("via shared", true, { Logger.shared.log("Chat", "sent \(private: text) to chat \($0)", level: .debug) }),
            ("via bridge", true, { LogBridge.log("Chat", "sent \(private: text) to chat \($0)", level: .debug) }),
            ("written", false, { logger.log("Chat", "sent \(private: text) to chat \($0)") }),
        ]
        print("")
        printRow("log call", ["ns", "allocations"], "")
        for (name, isFiltered, call) in calls {
            let run: () -> Void = { for number in 0..<count { call(number) } }
            let times: [Double] = (0..<5).map { _ in
                defer { logger.flush() }
                return seconds(run)
            }
            let allocated: Int? = allocations(in: run)
            logger.flush()
            let perCall: [Double?] = [times.min().map { $0 * 1e9 }, allocated.map(Double.init)]
            printRow(name, perCall.map { $0.map { String(format: "%.1f", $0 / Double(count)) } ?? "-" }, "")
            // The written call shows that the counter works.
            if let allocated, isFiltered != (allocated == 0) {
                stop("The call \"\(name)\" allocated \(allocated) times.")
            }
        }
    }
}
