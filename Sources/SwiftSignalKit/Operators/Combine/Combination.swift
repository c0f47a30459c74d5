/// The latest values of a `combineLatest`, and the count of the inputs that it still waits for.
@usableFromInline
final class Combination<Output, E>: Junction<Output, E> {
    /// Sends the contents of the inputs' cells. Called inside the gate, once each has a value.
    @usableFromInline let emit: (ValueSink<Output>) -> Void

    // Touched only inside the gate.
    @usableFromInline @exclusivity(unchecked) var missingValues: Int
    @usableFromInline @exclusivity(unchecked) var runningInputs: Int

    @inlinable
    init(_ sink: Sink<Output, E>, inputs: Int, isSeeded: Bool = false, emit: @escaping (ValueSink<Output>) -> Void) {
        self.emit = emit
        missingValues = isSeeded ? 0 : inputs
        runningInputs = inputs
        super.init(sink)
    }

    /// Subscribes to one input, whose latest value goes into `cell`. `Junction.subscribe` would allocate once more.
    @inlinable
    func subscribe<T>(to signal: Signal<T, E>, on queue: Queue?, into cell: Cell<T?>) {
        let source: Source<T, E> = (queue.map { signal.via(deliverOn($0)) } ?? signal).source
        let input: Lifetime = sink.lifetime.child()
        source.subscribe(
            sink.input(in: input) { [self] value in
                guard enter() else { return enqueue { self.store(value, in: cell) } }
                store(value, in: cell)
                leave()
            } end: { [self] ending in
                perform { self.inputDidEnd(ending) }
                input.dispose()
            })
    }

    @inlinable @inline(__always)
    func store<T>(_ value: T, in cell: Cell<T?>) {
        if replace(&cell.value, with: value) == nil { missingValues -= 1 }
        if missingValues == 0 { emit(sink.values) }
    }

    @inlinable
    func inputDidEnd(_ ending: Ending<E>) {
        runningInputs -= 1
        if case .completed = ending, runningInputs > 0 { return }
        sink.finish(ending)
    }
}
