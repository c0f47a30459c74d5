import SwiftSignalKit

/// The lines that wait for the log files. Any thread may add, and one at a time may take.
///
/// Safe: the ring is reached only under the lock.
final class Backlog: @unchecked Sendable {
    /// Lines on their way to a file. They stay in the backlog until they are settled.
    struct Batch {
        fileprivate(set) var lines: [UInt8]
        /// How many lines were pushed out just before these.
        let lost: UInt64
        fileprivate let start: UInt64
        fileprivate let linesBefore: UInt64

        /// The position after the last line.
        var end: UInt64 { start + UInt64(lines.count) }
    }

    /// Bounds how long a copy holds the lock.
    private static let largestCopy: Int = 128 << 10

    private let ring: Guarded<Ring>

    init(_ ring: Ring) {
        self.ring = Guarded(ring)
    }

    /// The position after the newest line.
    var end: UInt64 { ring.update { $0.end } }

    /// Whether anything logged before `position` is neither written nor counted as lost.
    func isWaiting(before position: UInt64) -> Bool {
        ring.update { $0.start < position || $0.linesSettled < $0.linesRemoved }
    }

    func append(_ line: [UInt8]) {
        ring.update { $0.append(line) }
    }

    /// The oldest lines that fit into `room` bytes, or else the oldest one.
    func nextBatch(fitting room: Int) -> Batch {
        var batch: Batch = ring.update { ring in
            let count: Int = min(Int(ring.end - ring.start), max(room, Limits.line), Backlog.largestCopy)
            return Batch(
                lines: ring.bytes(from: ring.start, count: count), lost: ring.linesRemoved - ring.linesSettled,
                start: ring.start, linesBefore: ring.linesRemoved)
        }
        let last: Int? =
            batch.lines.prefix(max(0, room)).lastIndex(of: Format.newline) ?? batch.lines.firstIndex(of: Format.newline)
        if let last { batch.lines.removeSubrange((last + 1)...) }
        return batch
    }

    /// Records that `batch` was written, so its lines do not count as lost even if they were pushed out meanwhile.
    func settle(_ batch: Batch) {
        let lines: UInt64 = batch.linesBefore + UInt64(batch.lines.count { $0 == Format.newline })
        ring.update { $0.settle(upTo: batch.end, lines: lines) }
    }

    /// Up to `count` of the newest entries, whether or not they were written.
    func newestEntries(_ count: Int) -> [LogEntry] {
        let (bytes, isAll): ([UInt8], Bool) = ring.update { ring in
            // A line that was being added may have overwritten the oldest bytes.
            let length: UInt64 = min(ring.end, UInt64(min(ring.capacity - Limits.line, count * Limits.line)))
            return (ring.bytes(from: ring.end - length, count: Int(length)), length == ring.end)
        }
        // The first may be the end of a message, which could pose as an entry.
        return bytes.split(separator: Format.newline, omittingEmptySubsequences: false).dropFirst(isAll ? 0 : 1)
            .dropLast().suffix(count).compactMap { LogEntry(line: $0.text) }
    }
}
