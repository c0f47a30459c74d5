extension Source {
    /// Starts a subscription of its own, as opposed to a stage of another.
    @inlinable @inline(__always)
    func start(_ sink: Sink<T, E>, origin: @autoclosure () -> Origin) {
        if Inspection.isOn { startInspected(sink, origin: origin()) } else { subscribe(sink) }
    }

    @usableFromInline
    func startInspected(_ sink: Sink<T, E>, origin: Origin) {
        var input: Sink<T, E> = sink
        let root: (any StageMonitor)? = Inspection.monitor?.subscriptionDidStart(origin, type: Signal<T, E>.self)
        input.report(to: root)
        root?.willSubscribe()
        subscribe(input)
        root?.didSubscribe()
    }

    /// The slow path of `subscribe`.
    @usableFromInline
    func subscribeDeepOrInspected(_ sink: Sink<T, E>) {
        var input: Sink<T, E> = sink
        let monitor: (any StageMonitor)? = sink.stage.isInspected ? beginStage(&input) : nil
        monitor?.willSubscribe()
        if sink.depth < StackLimit.stages {
            input.depth &+= 1
            body(input)
        } else {
            input.stage = .uninspected
            subscribeOnTrampoline(input)
        }
        monitor?.didSubscribe()
    }

    private func beginStage(_ sink: inout Sink<T, E>) -> (any StageMonitor)? {
        // Deep stages show as one. Reporting each would bring back the recursion that the trampoline avoids.
        let shown: StageLabel = sink.depth < StackLimit.stages ? label : StageLabel("deep stages")
        guard shown.function != nil else { return nil }
        let monitor: (any StageMonitor)? = Inspection.monitor?.stageDidStart(
            shown, type: Signal<T, E>.self, under: sink.stage)
        sink.report(to: monitor)
        return monitor
    }
}

extension Sink {
    /// Shows each event to `monitor` on its way. The lifetime stays the same, and with it all order of cleanup.
    fileprivate mutating func report(to monitor: (any StageMonitor)?) {
        guard let monitor else { return stage = .uninspected }
        let watch: LifetimeWatch = LifetimeWatch(monitor)
        lifetime.add(watch)
        let reported: ValueSink<T> = ValueSink(lifetime: lifetime) { [next = values.next] value in
            monitor.willSend(SignalEvent<T, E>.Next(value))
            next?(value)
            monitor.didSend()
        }
        self = Sink(values: reported, depth: depth, stage: monitor.id) { [end] ending in
            // A switch runs its immediate inner signals in one lifetime, which may now forget this one.
            watch.setFlags(Resource.spent)
            monitor.willSend(ending.event() as SignalEvent<T, E>)
            end(ending)
            monitor.didSend()
        }
    }
}

/// Tells a stage's monitor when its lifetime is over.
private final class LifetimeWatch: Resource {
    private let monitor: any StageMonitor

    init(_ monitor: any StageMonitor) {
        self.monitor = monitor
        super.init()
    }

    deinit {
        if !isSpent { monitor.didStop(wasDisposed: false) }
    }

    override func cancel() {
        if setFlags(Resource.spent) & Resource.spent == 0 { monitor.didStop(wasDisposed: true) }
    }
}
