extension Source {
    /// Starts a subscription of its own, as opposed to a stage of another.
    @inlinable @inline(__always)
    func start(_ sink: Sink<T, E>, origin: @autoclosure () -> Origin) {
        guard Inspection.isOn else { return subscribe(sink) }
        guard sink.depth < StackLimit.stages else { return startDeep(sink, origin: origin()) }
        // Calling `body` here, and not passing it on, lets the optimiser do without the last operator's closure.
        var input: Sink<T, E> = sink
        guard let didSubscribe = input.beginSubscription(origin(), to: label) else { return }
        body(input)
        didSubscribe()
    }

    @usableFromInline
    func startDeep(_ sink: Sink<T, E>, origin: Origin) {
        var input: Sink<T, E> = sink
        let root: (any StageMonitor)? = input.beginRoot(origin)
        subscribe(input)
        root?.didSubscribe()
    }

    /// The slow path of `subscribe`.
    @usableFromInline
    func subscribeDeepOrInspected(_ sink: Sink<T, E>) {
        var input: Sink<T, E> = sink
        let monitor: (any StageMonitor)?
        if sink.depth < StackLimit.stages {
            monitor = input.beginStage(label)
            input.depth &+= 1
            body(input)
        } else {
            // Deep stages show as one. Reporting each would bring back the recursion that the trampoline avoids.
            monitor = input.beginStage(StageLabel("deep stages"))
            input.stage = .uninspected
            subscribeOnTrampoline(input)
        }
        monitor?.didSubscribe()
    }
}

// Whoever begins a stage subscribes with the changed sink, and then tells the monitor that it gets.
extension Sink {
    /// Begins a subscription and its last operator, unless it has been disposed. Returns what to call after subscribing.
    @usableFromInline
    mutating func beginSubscription(_ origin: Origin, to label: StageLabel) -> (() -> Void)? {
        guard lifetime.isOpen else { return nil }
        let root: (any StageMonitor)? = beginRoot(origin)
        let last: (any StageMonitor)? = beginStage(label)
        depth &+= 1
        return {
            last?.didSubscribe()
            root?.didSubscribe()
        }
    }

    fileprivate mutating func beginRoot(_ origin: Origin) -> (any StageMonitor)? {
        report(to: Inspection.monitor?.subscriptionDidStart(origin, type: Signal<T, E>.self))
    }

    fileprivate mutating func beginStage(_ label: StageLabel) -> (any StageMonitor)? {
        guard stage.isInspected, label.function != nil else { return nil }
        return report(to: Inspection.monitor?.stageDidStart(label, type: Signal<T, E>.self, under: stage))
    }

    /// Shows each event to `monitor` on its way. The lifetime stays the same, and with it all order of cleanup.
    private mutating func report(to monitor: (any StageMonitor)?) -> (any StageMonitor)? {
        stage = .uninspected
        guard let monitor else { return nil }
        let watch: LifetimeWatch = LifetimeWatch(monitor)
        lifetime.add(watch)
        let reported: ValueSink<T> = ValueSink(lifetime: lifetime) { [next = values.next] value in
            monitor.willSend(value)
            next?(value)
            monitor.didSend()
        }
        self = Sink(values: reported, depth: depth, stage: monitor.id) { [end] ending in
            // A switch runs its immediate inner signals in one lifetime, which may now forget this one.
            watch.setFlags(Resource.spent)
            if case .failed(let error) = ending { monitor.willFail(error) } else { monitor.willComplete() }
            end(ending)
            monitor.didSend()
        }
        monitor.willSubscribe()
        return monitor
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
