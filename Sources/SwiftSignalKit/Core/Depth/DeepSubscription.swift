extension Source {
    /// Subscribes a stage beyond `StackLimit.stages`. Subscribing, each event and the cleanup become trampoline jobs,
    /// so the stack stays bounded whatever the operators are.
    func subscribeOnTrampoline(_ sink: Sink<T, E>) {
        let lifetime: DeepLifetime = DeepLifetime(under: sink.lifetime)
        sink.lifetime.add(lifetime)
        let input: Sink<T, E> = sink.isRelayed ? sink.sharingRelay(in: lifetime) : sink.relay(in: lifetime)
        Trampoline.run(in: lifetime.region) {
            if lifetime.isOpen { body(input) }
        }
    }
}

extension Sink {
    /// Whether this stage's calls are put off until it has returned to the trampoline.
    @inlinable
    var isDeep: Bool { depth > StackLimit.stages }

    /// Runs `work` once the subscriptions and sends that this stage has asked for have been made.
    @usableFromInline
    func afterPendingCalls(_ work: @escaping () -> Void) {
        if isDeep { Trampoline.run(in: lifetime.region, work) } else { work() }
    }

    fileprivate func relay(in child: Lifetime) -> Sink<T, E> {
        let mailbox: Mailbox<SignalEvent<T, E>> = Mailbox()
        let output: BoundedRelease<Sink<T, E>> = BoundedRelease(self)
        let leavesDeepStages: Bool = !isDeep
        let deliver: () -> Void = {
            mailbox.deliver(1) { output.content.put($0) }
        }
        let post: (SignalEvent<T, E>) -> Void = { event in
            mailbox.post(event)
            Trampoline.run(in: child.region, leavesDeepStages ? { Trampoline.suspend(during: deliver) } : deliver)
        }
        let values: ValueSink<T> = ValueSink(lifetime: child) { post(.Next($0)) }
        return Sink(values: values, depth: StackLimit.stages + 1, isRelayed: true) { ending in
            child.mute()
            post(ending.event())
        }
    }

    /// Lets values skip this stage, which makes a chain of n `then` steps cost O(n) and not O(n²).
    fileprivate func sharingRelay(in child: Lifetime) -> Sink<T, E> {
        let output: BoundedRelease<Sink<T, E>> = BoundedRelease(self)
        return forwardingValues(in: child) { ending in
            child.mute()
            Trampoline.run(in: child.region) { output.content.finish(ending) }
        }
    }
}

/// A lifetime that cleans up through the trampoline.
private final class DeepLifetime: Lifetime {
    private static let lastRegion: Atomic<UInt> = Atomic(value: 0)

    /// Whether the parent is a direct stage.
    private let beginsRegion: Bool

    init(under parent: Lifetime) {
        let begins: Bool = parent.region == 0
        let region: UInt = begins ? DeepLifetime.lastRegion.modify { max(1, $0 &+ 1) } : parent.region
        beginsRegion = begins
        super.init(region: region)
    }

    deinit {
        if first != nil { releaseHere(BoundedRelease(takeResources())) }
    }

    override func dispose() {
        guard claimEnd() else { return }
        let resources: [Resource] = takeResources()
        let cleanUp: () -> Void = { [region] in
            for resource in resources { Trampoline.run(in: region) { resource.cancel() } }
            Trampoline.run(in: region) { resources.forEach { $0.release() } }
        }
        // Direct stages expect the cleanup to be over on return, even if a deep stage's closure asked for it.
        if beginsRegion { Trampoline.suspend(during: cleanUp) } else { cleanUp() }
    }

    override func cancel() {
        dispose()
    }

    private func takeResources() -> [Resource] {
        [first.take()].compactMap { $0 } + (others.take() ?? [])
    }
}
