import Foundation
import SwiftSignalKit

/// Where a process crashed, and what it logged last. It holds no registers, memory or data addresses.
public struct CrashReport: Codable, Equatable, Sendable, CustomStringConvertible {
    /// One thread at the time of the crash.
    public struct Thread: Codable, Equatable, Sendable {
        /// Its name, if it had one.
        public let name: String?
        /// Whether it is the one that crashed.
        public let crashed: Bool
        /// Its calls, innermost first.
        public let frames: [Frame]
    }

    /// One call on a thread's stack. What the backtracer could not tell is `nil`.
    public struct Frame: Codable, Equatable, Sendable {
        /// The function, demangled, or a note such as `(500 frames omitted)`.
        public let symbol: String?
        /// The program or library that has the code.
        public let image: String?
        /// The image's build ID, for finding its debug symbols.
        public let buildID: String?
        /// The code's distance from the start of the image, in bytes.
        public let offset: UInt64?
        /// The source file.
        public let file: String?
        /// The line in that file.
        public let line: Int?
    }

    /// When it crashed.
    public let date: Date
    /// The process that crashed, or 0 if that is unknown.
    public let processID: Int32
    /// The kind of crash, such as `Illegal instruction`. The text of a `fatalError` is not in it.
    public let reason: String
    /// The operating system and the processor's architecture.
    public let platform: String
    /// The threads that the backtracer reported.
    public let threads: [Thread]
    /// Up to 100 lines that the process logged last, oldest first, as the log has them.
    public let lastLines: [String]

    /// The report as text for a person.
    public var description: String {
        var lines: [String] = ["\(reason) in process \(processID) at \(Timestamp(date).text)", platform]
        for thread in threads {
            lines += ["", "Thread \(thread.name ?? "without a name")\(thread.crashed ? " (crashed)" : ""):"]
            lines += thread.frames.map { "  \($0.summary)" }
        }
        return (lines + ["", "Last lines:"] + lastLines).map(\.printable).joined(separator: "\n")
    }
}

extension CrashReport.Frame {
    fileprivate var summary: String {
        var text: String = symbol ?? offset.map { "0x" + String($0, radix: 16) } ?? "(unknown)"
        if let image { text += " in \(image)" }
        if let file, let line { text += " at \(file):\(line)" }
        return text
    }
}
