import SwiftSignalKit

/// When one subscription began and ended, in seconds of a virtual clock.
public struct SubscriptionSpan: Equatable, Sendable {
    let startNanoseconds: UInt64
    let endNanoseconds: UInt64?

    init(startNanoseconds: UInt64, endNanoseconds: UInt64?) {
        self.startNanoseconds = startNanoseconds
        self.endNanoseconds = endNanoseconds
    }

    /// Creates a span to compare with. Without `end` it is still open.
    public init(start: Double, end: Double? = nil) {
        self.init(
            startNanoseconds: Wait(seconds: start)?.nanoseconds ?? .max,
            endNanoseconds: end.flatMap { Wait(seconds: $0)?.nanoseconds })
    }

    /// When it was subscribed.
    public var start: Double { Double(startNanoseconds) / 1e9 }

    /// When it was cleaned up, or `nil` if it is still live.
    public var end: Double? { endNanoseconds.map { Double($0) / 1e9 } }
}

/// A signal for a test to feed into the code under test, which notes each subscription to it.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
public final class TestSource<T, E> {
    /// The signal to subscribe to.
    public let signal: Signal<T, E>
    private let spans: Log<(start: UInt64, end: Atomic<UInt64?>)>

    init(_ signal: Signal<T, E>, timeline: Timeline) {
        let spans: Log<(start: UInt64, end: Atomic<UInt64?>)> = Log()
        self.spans = spans
        self.signal = deferred {
            let end: Atomic<UInt64?> = Atomic(value: nil)
            spans.append((timeline.now, end))
            return signal |> afterDisposed { end.swap(timeline.now) }
        }
    }

    /// Every subscription so far, oldest first.
    public var subscriptions: [SubscriptionSpan] {
        spans.entries.map { SubscriptionSpan(startNanoseconds: $0.start, endNanoseconds: $0.end.with { $0 }) }
    }
}

// Safe: the log has a lock.
@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension TestSource: @unchecked Sendable where T: Sendable, E: Sendable {}

extension [Character: Int] {
    /// The legend in which each digit of a diagram stands for its number.
    public static var digits: [Character: Int] {
        Dictionary(uniqueKeysWithValues: zip("0123456789", 0...))
    }
}

@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension VirtualClock {
    /// Wraps any signal, to see when it is subscribed and cleaned up.
    public func track<T, E>(_ signal: Signal<T, E>) -> TestSource<T, E> {
        TestSource(signal, timeline: timeline)
    }

    /// A source that plays `diagram` from the start for each subscriber.
    ///
    /// Each character is a tick: `-` is nothing, `|` the completion, `#` the error and any other a value. Parentheses
    /// put several events in one tick, and spaces are ignored. Events at tick 0 arrive when the clock next runs.
    ///
    /// `values` says what each character stands for, and without it the values are the characters, as strings. `error`
    /// says what `#` stands for, and without it the source cannot fail.
    public func cold<T, E>(
        _ diagram: String, values: [Character: T] = [Character: String](), error: E? = NoError?.none,
        fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line
    ) -> TestSource<T, E> {
        let events: [TimedEvent<T, E>] = script(diagram, values, error, at: CallSite(fileID, filePath, line))
        return track(
            Signal { [timeline] subscriber in
                let cancellations: [() -> Void] = timeline.play(events, into: subscriber.put)
                return ActionDisposable { for cancel in cancellations { cancel() } }
            })
    }

    /// A source that plays `diagram` once, from now, to whoever is subscribed at the time.
    ///
    /// A subscriber that comes after the end gets the ending at once. The diagram is written as for
    /// ``cold(_:values:error:fileID:filePath:line:)``.
    public func hot<T, E>(
        _ diagram: String, values: [Character: T] = [Character: String](), error: E? = NoError?.none,
        fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line
    ) -> TestSource<T, E> {
        let events: [TimedEvent<T, E>] = script(diagram, values, error, at: CallSite(fileID, filePath, line))
        let pipe: ValuePipe<SignalEvent<T, E>> = ValuePipe()
        let ending: Log<SignalEvent<T, E>> = Log()
        timeline.play(events) { event in
            if case .Next = event {} else { ending.append(event) }
            pipe.putNext(event)
        }
        return track(materialize(signal: deferred { ending.entries.first.map { .single($0) } ?? pipe.signal() }))
    }

    private func script<T, E>(
        _ text: String, _ values: [Character: T], _ error: E?, at site: CallSite
    ) -> [TimedEvent<T, E>] {
        (parse(text, at: site)?.marks ?? []).compactMap { mark in
            let event: SignalEvent<T, E>? =
                switch mark.symbol {
                case Diagram.completion: .Completion
                case Diagram.error: error.map { .Error($0) }
                default: (values[mark.symbol] ?? (String(mark.symbol) as? T)).map { .Next($0) }
                }
            if event == nil {
                let argument: String = mark.symbol == Diagram.error ? "error" : "values"
                site.fail("Diagram \"\(text)\" uses \"\(mark.symbol)\", which `\(argument):` does not define.")
            }
            return event.map { TimedEvent($0, nanoseconds: nanoseconds(ticks: mark.tick)) }
        }
    }
}

@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension Timeline {
    /// Schedules `events` relative to now, and returns the actions that cancel them.
    @discardableResult
    fileprivate func play<T, E>(
        _ events: [TimedEvent<T, E>], into receive: @escaping (SignalEvent<T, E>) -> Void
    ) -> [() -> Void] {
        let queue: VirtualQueue = VirtualQueue(on: self)
        return events.map { timed in submit(to: queue, after: timed.nanoseconds) { receive(timed.event) } }
    }
}
