/// The lowest level that is wanted, in an atomic word, so that a filtered-out call takes no lock.
@usableFromInline
package final class LogThreshold: Synchronized {
    /// Admits nothing.
    package init() {
        super.init()
    }

    @inlinable @inline(__always)
    package func admits(_ level: LogLevel) -> Bool {
        flags & LogThreshold.bit(level) != 0
    }

    /// `nil` admits nothing.
    package var lowest: LogLevel? {
        get {
            let bits: UInt32 = flags
            return LogLevel.allCases.first { bits & LogThreshold.bit($0) != 0 }
        }
        set {
            let bits: UInt32 = newValue.map { ~(LogThreshold.bit($0) - 1) } ?? 0
            while !replaceFlags(flags, with: bits) {}
        }
    }

    @inlinable @inline(__always)
    static func bit(_ level: LogLevel) -> UInt32 {
        switch level {
        case .debug: 1
        case .info: 2
        case .warning: 4
        case .error: 8
        }
    }
}

// Safe: its only state is the atomic word.
extension LogThreshold: @unchecked Sendable {}
