import SwiftSignalKit

@available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
extension VirtualClock {
    /// The most ticks that a failure draws beyond the expected diagram.
    private static let drawingMargin: Int = 100

    /// Subscribes to `signal`, runs the clock through `diagram`, and fails the test unless the events match it.
    ///
    /// The diagram starts now, and is written as for ``cold(_:values:error:fileID:filePath:line:)``. The subscription
    /// is disposed at its last tick, so write `-` for as long as nothing more may arrive. A failure shows the two
    /// diagrams one above the other.
    ///
    /// `values` says what each character stands for, and any other character matches a value that prints as it. `error`
    /// says what `#` stands for, and without it any error matches.
    public func expect<T: Equatable, E>(
        _ signal: Signal<T, E>, _ diagram: String, values: [Character: T] = [:], error: E? = nil,
        fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line
    ) {
        let site: CallSite = CallSite(fileID, filePath, line)
        guard let expected = parse(diagram, at: site) else { return }
        let origin: UInt64 = timeline.now
        let recorder: Recorder<T, E> = record(signal)
        run(until: origin.saturatingSum(nanoseconds(ticks: max(0, expected.length - 1))), at: site)
        recorder.dispose()

        let events: [TimedEvent<T, E>] = recorder.events
        let symbols: [Character] = events.enumerated().map { index, timed in
            let wanted: Character? = expected.marks.indices.contains(index) ? expected.marks[index].symbol : nil
            return symbol(for: timed.event, preferring: wanted, values: values, error: error)
        }
        let marks: [(UInt64, Character)] = Array(zip(events.map { $0.nanoseconds - origin }, symbols))
        if let difference = compare(expected, with: marks) {
            site.fail("The signal does not match its diagram.\n\(difference)\n  events: \(events)")
        }
    }

    /// Fails the test unless `source` has had one subscription for each diagram, in order.
    ///
    /// These diagrams start at time 0. `^` is the subscription and `!` its cleanup.
    public func expectSubscriptions<T, E>(
        to source: TestSource<T, E>, _ diagrams: [String],
        fileID: String = #fileID, filePath: StaticString = #filePath, line: Int = #line
    ) {
        let site: CallSite = CallSite(fileID, filePath, line)
        let spans: [SubscriptionSpan] = source.subscriptions
        for index in 0..<max(spans.count, diagrams.count) {
            guard let expected = parse(index < diagrams.count ? diagrams[index] : "", at: site) else { return }
            let times: [UInt64?] =
                index < spans.count ? [spans[index].startNanoseconds, spans[index].endNanoseconds] : []
            if let difference = compare(expected, with: Array(zip(times.compactMap { $0 }, "^!"))) {
                return site.fail("Subscription \(index + 1) of \(spans.count) does not match.\n\(difference)")
            }
        }
    }

    /// `?` stands for a value or an error that no character describes.
    private func symbol<T: Equatable, E>(
        for event: SignalEvent<T, E>, preferring wanted: Character?, values: [Character: T], error: E?
    ) -> Character {
        switch event {
        case .Completion:
            return Diagram.completion
        case .Error(let actual):
            return error.map { errorsMatch($0, actual) } ?? true ? Diagram.error : "?"
        case .Next(let value):
            if let wanted, values[wanted] == .some(value) { return wanted }
            if let symbol = values.filter({ $0.value == value }).keys.min() { return symbol }
            let text: String = "\(value)"
            guard text.count == 1, let symbol = text.first, values[symbol] == nil else { return "?" }
            return symbol.isLetter || symbol.isNumber ? symbol : "?"
        }
    }

    /// Describes how the symbols at the given nanoseconds differ from `expected`, if they do.
    private func compare(_ expected: Diagram, with actual: [(time: UInt64, symbol: Character)]) -> String? {
        let lastTick: Int = expected.length + VirtualClock.drawingMargin
        let marks: [Diagram.Mark] = actual.map {
            Diagram.Mark(tick: Int(min($0.time / tick, UInt64(lastTick))), symbol: $0.symbol)
        }
        let offTick: UInt64? = actual.map(\.time).first { $0 % tick != 0 }
        if marks == expected.marks, offTick == nil, !marks.contains(where: { $0.symbol == "?" }) { return nil }
        let drawn: Diagram = Diagram(marks: marks, length: (marks.last?.tick ?? -1) + 1)
        let note: String = offTick.map { "\nAn event at \(Double($0) / 1e9) s falls between two ticks." } ?? ""
        return Diagram.comparison(expected: expected, actual: drawn) + note
    }
}
