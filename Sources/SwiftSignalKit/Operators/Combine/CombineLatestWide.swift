// The forms for 5 to 26 signals are spelled out for two reasons. The optimiser does not specialise code over a parameter
// pack. And types do not flow backwards into one, so existing calls that rely on their context would stop compiling, as
// `let pair: Signal<(Int?, Double), E> = combineLatest(.single(1), .single(1))` does.
// The forms for up to 4 have bodies of their own, which save an allocation for each input.

/// The inputs of one subscription. They can be subscribed only once each has its cell, since the last may send at once.
@usableFromInline
struct CombinedInputs<Output, E> {
    @usableFromInline var subscriptions: [(Combination<Output, E>, Queue?) -> Void] = []

    @inlinable
    init() {}

    /// Returns the cell that will hold the latest value of `signal`.
    @inlinable
    mutating func add<T>(_ signal: Signal<T, E>) -> Cell<T?> {
        let cell: Cell<T?> = Cell(nil)
        subscriptions.append { $0.subscribe(to: signal, on: $1, into: cell) }
        return cell
    }
}

/// For each subscription, `prepare` adds the inputs and returns what sends the contents of their cells.
@inlinable
func combineAll<Output, E>(
    queue: Queue?, _ prepare: @escaping (inout CombinedInputs<Output, E>) -> (ValueSink<Output>) -> Void
) -> Signal<Output, E> {
    Signal(
        name: "combineLatest", role: .combiner,
        nesting: { sink in
            var inputs: CombinedInputs<Output, E> = CombinedInputs()
            let emit: (ValueSink<Output>) -> Void = prepare(&inputs)
            let combination: Combination<Output, E> = Combination(sink, inputs: inputs.subscriptions.count, emit: emit)
            for subscribe in inputs.subscriptions { subscribe(combination, queue) }
        })
}

/// `combineLatest` for 5 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>
) -> Signal<(T1, T2, T3, T4, T5), E> {
    combineAll(queue: queue) { all in
        { [c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5)] sink in
            sink.send((c1.value!, c2.value!, c3.value!, c4.value!, c5.value!))
        }
    }
}

/// `combineLatest` for 6 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>
) -> Signal<(T1, T2, T3, T4, T5, T6), E> {
    combineAll(queue: queue) { all in
        {
            [c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5), c6 = all.add(s6)]
            sink in sink.send((c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!))
        }
    }
}

/// `combineLatest` for 7 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7)
            ] sink in sink.send((c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!))
        }
    }
}

/// `combineLatest` for 8 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8)
            ] sink in
            sink.send((c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!))
        }
    }
}

/// `combineLatest` for 9 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9)
            ] sink in
            sink.send(
                (c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!))
        }
    }
}

/// `combineLatest` for 10 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!
                ))
        }
    }
}

/// `combineLatest` for 11 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!
                ))
        }
    }
}

/// `combineLatest` for 12 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!
                ))
        }
    }
}

/// `combineLatest` for 13 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!
                ))
        }
    }
}

/// `combineLatest` for 14 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!
                ))
        }
    }
}

/// `combineLatest` for 15 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!
                ))
        }
    }
}

/// `combineLatest` for 16 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!
                ))
        }
    }
}

/// `combineLatest` for 17 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!
                ))
        }
    }
}

/// `combineLatest` for 18 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!
                ))
        }
    }
}

/// `combineLatest` for 19 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!
                ))
        }
    }
}

/// `combineLatest` for 20 signals.
@inlinable
public func combineLatest<T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, E>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!
                ))
        }
    }
}

/// `combineLatest` for 21 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!
                ))
        }
    }
}

/// `combineLatest` for 22 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>, _ s22: Signal<T22, E>
) -> Signal<(T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22), E> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21), c22 = all.add(s22)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!, c22.value!
                ))
        }
    }
}

/// `combineLatest` for 23 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>, _ s22: Signal<T22, E>, _ s23: Signal<T23, E>
) -> Signal<
    (T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23), E
> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21), c22 = all.add(s22), c23 = all.add(s23)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!, c22.value!, c23.value!
                ))
        }
    }
}

/// `combineLatest` for 24 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24, E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>, _ s22: Signal<T22, E>, _ s23: Signal<T23, E>, _ s24: Signal<T24, E>
) -> Signal<
    (T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24), E
> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21), c22 = all.add(s22), c23 = all.add(s23), c24 = all.add(s24)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!, c22.value!, c23.value!, c24.value!
                ))
        }
    }
}

/// `combineLatest` for 25 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24, T25,
    E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>, _ s22: Signal<T22, E>, _ s23: Signal<T23, E>, _ s24: Signal<T24, E>,
    _ s25: Signal<T25, E>
) -> Signal<
    (
        T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24,
        T25
    ), E
> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21), c22 = all.add(s22), c23 = all.add(s23), c24 = all.add(s24), c25 = all.add(s25)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!, c22.value!, c23.value!, c24.value!, c25.value!
                ))
        }
    }
}

/// `combineLatest` for 26 signals.
@inlinable
public func combineLatest<
    T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24, T25,
    T26, E
>(
    queue: Queue? = nil, _ s1: Signal<T1, E>, _ s2: Signal<T2, E>, _ s3: Signal<T3, E>, _ s4: Signal<T4, E>,
    _ s5: Signal<T5, E>, _ s6: Signal<T6, E>, _ s7: Signal<T7, E>, _ s8: Signal<T8, E>, _ s9: Signal<T9, E>,
    _ s10: Signal<T10, E>, _ s11: Signal<T11, E>, _ s12: Signal<T12, E>, _ s13: Signal<T13, E>, _ s14: Signal<T14, E>,
    _ s15: Signal<T15, E>, _ s16: Signal<T16, E>, _ s17: Signal<T17, E>, _ s18: Signal<T18, E>, _ s19: Signal<T19, E>,
    _ s20: Signal<T20, E>, _ s21: Signal<T21, E>, _ s22: Signal<T22, E>, _ s23: Signal<T23, E>, _ s24: Signal<T24, E>,
    _ s25: Signal<T25, E>, _ s26: Signal<T26, E>
) -> Signal<
    (
        T1, T2, T3, T4, T5, T6, T7, T8, T9, T10, T11, T12, T13, T14, T15, T16, T17, T18, T19, T20, T21, T22, T23, T24,
        T25, T26
    ), E
> {
    combineAll(queue: queue) { all in
        {
            [
                c1 = all.add(s1), c2 = all.add(s2), c3 = all.add(s3), c4 = all.add(s4), c5 = all.add(s5),
                c6 = all.add(s6), c7 = all.add(s7), c8 = all.add(s8), c9 = all.add(s9), c10 = all.add(s10),
                c11 = all.add(s11), c12 = all.add(s12), c13 = all.add(s13), c14 = all.add(s14), c15 = all.add(s15),
                c16 = all.add(s16), c17 = all.add(s17), c18 = all.add(s18), c19 = all.add(s19), c20 = all.add(s20),
                c21 = all.add(s21), c22 = all.add(s22), c23 = all.add(s23), c24 = all.add(s24), c25 = all.add(s25),
                c26 = all.add(s26)
            ] sink in
            sink.send(
                (
                    c1.value!, c2.value!, c3.value!, c4.value!, c5.value!, c6.value!, c7.value!, c8.value!, c9.value!,
                    c10.value!, c11.value!, c12.value!, c13.value!, c14.value!, c15.value!, c16.value!, c17.value!,
                    c18.value!, c19.value!, c20.value!, c21.value!, c22.value!, c23.value!, c24.value!, c25.value!,
                    c26.value!
                ))
        }
    }
}
