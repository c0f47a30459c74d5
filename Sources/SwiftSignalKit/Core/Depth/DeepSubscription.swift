extension Source {
    /// Subscribes a stage beyond `StackLimit.stages`. Subscribing, each event and the cleanup become trampoline jobs,
    /// so the stack stays bounded whatever the operators are.
    @usableFromInline
    func subscribeOnTrampoline(_ sink: Sink<T, E>) {
        let lifetime: DeepLifetime = DeepLifetime()
        sink.lifetime.add(lifetime)
        let input: Sink<T, E> = sink.isRelayed ? sink.sharingRelay(in: lifetime) : sink.relay(in: lifetime)
        let subscribe: () -> Void = {
            if lifetime.isOpen { body(input) }
        }
        if sink.isLastDirectStage {
            Trampoline.suspend { Trampoline.run(subscribe) }
        } else {
            Trampoline.run(subscribe)
        }
    }
}

extension Sink {
    /// Runs `work` once the subscriptions that this stage has asked for have been made.
    func afterSubscribing(_ work: @escaping () -> Void) {
        if depth > StackLimit.stages { Trampoline.run(work) } else { work() }
    }

    /// Whether calls cross between direct stages and the trampoline here. Both sides then look synchronous to each other.
    fileprivate var isLastDirectStage: Bool { depth == StackLimit.stages }

    fileprivate func relay(in child: Lifetime) -> Sink<T, E> {
        let mailbox: Mailbox<SignalEvent<T, E>> = Mailbox()
        let output: BoundedRelease<Sink<T, E>> = BoundedRelease(self)
        let leavesDeepStages: Bool = isLastDirectStage
        let deliver: () -> Void = {
            mailbox.deliver(1) { output.content.put($0) }
        }
        let post: (SignalEvent<T, E>) -> Void = { event in
            mailbox.post(event)
            Trampoline.run(leavesDeepStages ? { Trampoline.suspend(during: deliver) } : deliver)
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
            Trampoline.run { output.content.finish(ending) }
        }
    }
}

/// A lifetime that cleans up through the trampoline.
private final class DeepLifetime: Lifetime {
    deinit {
        if first != nil { releaseHere(BoundedRelease(takeResources())) }
    }

    override func dispose() {
        guard claimEnd() else { return }
        let resources: [Resource] = takeResources()
        for resource in resources { Trampoline.run { resource.cancel() } }
        Trampoline.run { resources.forEach { $0.release() } }
    }

    override func cancel() {
        dispose()
    }

    private func takeResources() -> [Resource] {
        [first.take()].compactMap { $0 } + (others.take() ?? [])
    }
}
