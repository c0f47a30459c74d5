import Foundation
import SignalKitInspector
import SwiftSignalKit

/// Prints what the inspector costs while it is on, and how long a report of 100,000 subscriptions takes.
func reportInspector(workloads: [Workload]) throws {
    defer { Inspector.disable() }
    print()
    printRow("ns", ["off", "inspected", "times"], "per")
    for workload in workloads {
        let inspected: Workload.Body = { units, sum in
            Inspector.enable()
            workload.signals(units, sum)
            Inspector.disable()
        }
        let shorter: Workload = Workload(name: workload.name, unit: "", units: workload.units / 10, signals: inspected)
        let costs: [Double] = try shorter.measure([workload.signals, inspected]).compactMap { $0 }
        printRow(workload.name, (costs + [costs[1] / costs[0]]).map { String(format: "%.1f", $0) }, workload.unit)
    }
    Inspector.enable()
    let file: URL = FileManager.default.temporaryDirectory.appendingPathComponent("report-\(UUID()).html")
    defer { try? FileManager.default.removeItem(at: file) }
    var seconds: Double = 0
    let bytes: Int = try bytesPerSubscription {
        let start: Date = Date()
        try Inspector.writeReport(to: file)
        seconds = Date().timeIntervalSince(start)
    }
    let megabytes: Int = try Data(contentsOf: file).count / 1_000_000
    print("\n100,000 inspected subscriptions to five maps: \(bytes) bytes each;", terminator: " ")
    print("a report of \(megabytes) MB in \(String(format: "%.2f", seconds)) s (target: 2)")
}
