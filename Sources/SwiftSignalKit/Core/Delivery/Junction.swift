/// The gate where an operator's inputs meet. Only those inputs hold it, so it is freed with the last of them.
@usableFromInline
class Junction<T, E>: Gate {
    @usableFromInline final let sink: Sink<T, E>

    @inlinable
    init(_ sink: Sink<T, E>) {
        self.sink = sink
        super.init(stage: sink.stage)
    }

    /// Sends a value unless `sender` is muted. Checking inside the gate is what keeps a replaced input's value from
    /// arriving after one of its successor's.
    @inlinable @inline(__always)
    final func send(_ value: T, from sender: Lifetime) {
        if enter() {
            if sender.isOpen { sink.send(value) }
            leave()
        } else {
            enqueue(from: sender) { self.sink.send(value) }
        }
    }

    @inlinable
    final func finish(_ ending: Ending<E>, from sender: Lifetime? = nil) {
        if enter() {
            if sender?.isOpen != false { sink.finish(ending) }
            leave()
        } else {
            enqueue(from: sender) { self.sink.finish(ending) }
        }
    }
}

extension Junction {
    /// Subscribes to an input whose events run inside the gate, so that they may share state with the other inputs'.
    @inlinable @inline(__always)
    func subscribe<U, F>(
        to source: Source<U, F>, in lifetime: Lifetime? = nil, next: @escaping (U) -> Void,
        end: @escaping (Ending<F>) -> Void
    ) {
        let input: Lifetime = lifetime ?? sink.lifetime.child()
        source.subscribe(
            sink.input(in: input) { value in
                guard self.enter() else { return self.enqueue { next(value) } }
                next(value)
                self.leave()
            } end: { ending in
                self.perform { end(ending) }
                input.dispose()
            })
    }

    /// A sink that passes on the events of an input, for as long as `input` is not muted.
    func passing(in input: Lifetime) -> Sink<T, E> {
        sink.input(in: input) { value in
            self.send(value, from: input)
        } end: { ending in
            self.finish(ending, from: input)
            input.dispose()
        }
    }

    /// Subscribes to an input that steers the result: its error ends the result, and its completion does not.
    @inlinable
    func subscribe<U>(toControl source: Source<U, E>, next: @escaping (U) -> Void) {
        subscribe(to: source, next: next) { if case .failed = $0 { self.sink.finish($0) } }
    }

    /// Runs `job` on `queue` and inside the gate after `wait`, unless the subscription has ended by then.
    func perform(after wait: Wait?, on queue: Queue, _ job: @escaping () -> Void) {
        if let wait { queue.start(sink.lifetime.work { self.perform(job) }, after: wait) }
    }
}
