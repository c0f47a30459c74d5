/// Lets a module log without importing `SignalKitLogging`. Messages go to `Logger.shared`, or nowhere.
public enum LogBridge {
    /// A copy of the destination's threshold, which can be read without the lock.
    @usableFromInline static let threshold: LogThreshold = LogThreshold()
    private static let destination: Guarded<(any LogDestination)?> = Guarded(nil)

    /// Logs `message` under `tag`. It is evaluated on the calling thread, and only if a logger wants its level.
    @inlinable
    public static func log(_ tag: String, _ message: @autoclosure () -> LogMessage, level: LogLevel = .info) {
        if threshold.admits(level) { forward(tag, message(), level: level) }
    }

    @usableFromInline
    static func forward(_ tag: String, _ message: LogMessage, level: LogLevel) {
        installed?.write(tag, message, level: level)
    }

    package static var installed: (any LogDestination)? { destination.update { $0 } }

    package static func install(_ new: any LogDestination) {
        releaseHere(destination.update { replace(&$0, with: new) })
        thresholdDidChange()
    }

    /// A destination calls this after changing its threshold.
    package static func thresholdDidChange() {
        destination.update { threshold.lowest = $0?.threshold.lowest }
    }
}

/// What the bridge forwards to.
package protocol LogDestination: AnyObject, Sendable {
    /// Read under the bridge's lock.
    var threshold: LogThreshold { get }
    func write(_ tag: String, _ message: LogMessage, level: LogLevel)
}
