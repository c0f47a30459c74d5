import Foundation

func counted(_ count: Int, _ noun: String) -> String {
    "\(count) \(noun)\(count == 1 ? "" : "s")"
}

func duration(seconds: Double) -> String {
    switch seconds {
    case ..<0.001: String(format: "%.0f µs", seconds * 1e6)
    case ..<1: String(format: "%.1f ms", seconds * 1e3)
    case ..<120: String(format: "%.1f s", seconds)
    default: String(format: "%.0f min", seconds / 60)
    }
}

func duration(nanoseconds: Int64) -> String {
    duration(seconds: Double(nanoseconds) / 1e9)
}
