import SwiftSignalKit

/// An event and the time of a virtual clock at which it arrived.
public struct TimedEvent<T, E>: CustomStringConvertible {
    let nanoseconds: UInt64
    /// What arrived.
    public let event: SignalEvent<T, E>

    init(_ event: SignalEvent<T, E>, nanoseconds: UInt64) {
        self.event = event
        self.nanoseconds = nanoseconds
    }

    private init(_ event: SignalEvent<T, E>, seconds: Double) {
        self.init(event, nanoseconds: Wait(seconds: seconds)?.nanoseconds ?? .max)
    }

    /// A value at `time` seconds.
    public static func next(_ value: T, at time: Double) -> TimedEvent { TimedEvent(.Next(value), seconds: time) }

    /// An error at `time` seconds.
    public static func error(_ error: E, at time: Double) -> TimedEvent { TimedEvent(.Error(error), seconds: time) }

    /// The completion at `time` seconds.
    public static func completed(at time: Double) -> TimedEvent { TimedEvent(.Completion, seconds: time) }

    /// The clock's time in seconds.
    public var time: Double { Double(nanoseconds) / 1e9 }

    /// The event as it would be written in a test, such as `next(1, at: 0.3)`.
    public var description: String {
        switch event {
        case .Next(let value): "next(\(String(reflecting: value)), at: \(time))"
        case .Error(let error): "error(\(error), at: \(time))"
        case .Completion: "completed(at: \(time))"
        }
    }
}

extension TimedEvent: Sendable where T: Sendable, E: Sendable {}

extension TimedEvent: Equatable where T: Equatable {
    /// Compares times and events. Errors that are not `Equatable` are compared by their descriptions.
    public static func == (lhs: TimedEvent, rhs: TimedEvent) -> Bool {
        guard lhs.nanoseconds == rhs.nanoseconds else { return false }
        return switch (lhs.event, rhs.event) {
        case (.Next(let left), .Next(let right)): left == right
        case (.Error(let left), .Error(let right)): errorsMatch(left, right)
        case (.Completion, .Completion): true
        default: false
        }
    }
}

/// `NoError` and many error types are not `Equatable`, and requiring it would rule out most signals.
func errorsMatch<E>(_ left: E, _ right: E) -> Bool {
    func equals<Value: Equatable>(_ value: Value) -> Bool { value == right as? Value }
    if let left = left as? any Equatable { return equals(left) }
    return String(reflecting: left) == String(reflecting: right)
}

/// A subscription that writes down what arrives, and when. ``VirtualClock/record(_:file:line:)`` makes one.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
public final class Recorder<T, E>: Disposable {
    private let log: Log<TimedEvent<T, E>> = Log()
    private let subscription: Disposable

    init(_ signal: Signal<T, E>, timeline: Timeline, file: String, line: Int) {
        let note: (SignalEvent<T, E>) -> Void = { [log] in log.append(TimedEvent($0, nanoseconds: timeline.now)) }
        subscription = signal.start(
            next: { note(.Next($0)) }, error: { note(.Error($0)) }, completed: { note(.Completion) }, file: file,
            line: line)
    }

    /// Every event so far.
    public var events: [TimedEvent<T, E>] { log.entries }

    /// The values so far.
    public var values: [T] {
        events.compactMap { if case .Next(let value) = $0.event { .some(value) } else { nil } }
    }

    /// The error, if the signal has failed.
    public var error: E? {
        if case .Error(let error) = events.last?.event { .some(error) } else { nil }
    }

    /// Whether the signal has completed.
    public var isCompleted: Bool {
        if case .Completion = events.last?.event { true } else { false }
    }

    /// Ends the subscription. The recorded events stay.
    public func dispose() {
        subscription.dispose()
    }
}

// Safe: the log has a lock, and a subscription's handle is thread-safe.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension Recorder: @unchecked Sendable where T: Sendable, E: Sendable {}

@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension VirtualClock {
    /// Subscribes to `signal` now, and records its events with this clock's time.
    public func record<T, E>(_ signal: Signal<T, E>, file: String = #fileID, line: Int = #line) -> Recorder<T, E> {
        Recorder(signal, timeline: timeline, file: file, line: line)
    }
}
