extension Inspector {
    /// An operator or a source within one subscription. Times are seconds.
    public struct Stage: Sendable {
        /// How far a stage has come.
        public enum State: Int, Sendable {
            /// It may still send.
            case running
            /// It has sent a completion.
            case completed
            /// It has sent an error.
            case failed
            /// It was cancelled.
            case disposed
            /// Its source and its handle were freed without an ending.
            case released
        }

        /// The stages upstream, in the order they were subscribed. Of ended inner signals, only the latest are kept.
        public let inputs: [Stage]
        let facts: StageFacts
        let now: Instant

        /// The recursion is bounded, because the library shows all stages beyond its depth limit as one.
        init(_ record: StageRecord, now: Instant) {
            inputs = record.inputs.map { Stage($0, now: now) }
            facts = record.facts
            self.now = now
        }

        /// The operator, such as `map` or `take(until:)`. A producer is called `Signal`.
        public var name: String { facts.name }
        /// For a `trace`, its label and line.
        public var label: String? { facts.label }
        /// Whether it is still running, or how it ended.
        public var state: State { facts.state }
        /// Whether the stage downstream started it in response to an event, as `mapToSignal` and `catch` do.
        public var isInner: Bool { facts.isInner }
        /// How many values it has sent. For the subscriber, how many it has received.
        public var valueCount: Int { facts.valueCount }
        /// The time from its last event to the snapshot.
        public var timeSinceLastEvent: Double? { facts.lastEvent.map { Double(now - $0) / 1e9 } }
        /// The time that it has spent subscribing and handling events, without that of other stages.
        public var callbackTime: Double { Double(facts.busy) / 1e9 }
        /// How many events are waiting in it.
        public var backlog: Int { state == .running ? max(0, facts.backlog) : 0 }

        var age: Double { Double((facts.ended ?? now) - facts.started) / 1e9 }

        /// Calls `body` with each stage of the tree and the one downstream of it, each stage before its inputs.
        func visit(under parent: StageFacts? = nil, _ body: (_ stage: Stage, _ parent: StageFacts?) -> Void) {
            body(self, parent)
            for input in inputs { input.visit(under: facts, body) }
        }
    }
}
