/// Subscribes again after each error, for ever. The nth wait is n × `delayIncrement` seconds, at most `maxDelay`.
///
/// The first attempt starts on the calling thread, later ones on the queue. A failed attempt is cleaned up before the
/// wait. A negative or NaN argument counts as 0.
public func retry<T, E>(
    _ delayIncrement: Double, maxDelay: Double, onQueue queue: Queue
) -> (Signal<T, E>) -> Signal<T, NoError> {
    { signal in
        Signal.retrying(signal.source, on: queue) { _, failures in
            .retry(after: linearWait(failures, increment: delayIncrement, limit: maxDelay))
        }
    }
}

/// Subscribes again after the errors that `retryOnError` accepts, waiting as ``retry(_:maxDelay:onQueue:)`` does.
///
/// A refused or final error is passed on at once. `maxRetries` counts attempts, not retries: 3 subscribes three times,
/// 1 or less once, and `nil` without limit.
public func retry<T, E>(
    retryOnError: @escaping (E) -> Bool, delayIncrement: Double, maxDelay: Double, maxRetries: Int?,
    onQueue queue: Queue
) -> (Signal<T, E>) -> Signal<T, E> {
    { signal in
        Signal.retrying(signal.source, on: queue) { error, failures in
            guard retryOnError(error), failures < maxRetries ?? .max else { return .fail(error) }
            return .retry(after: linearWait(failures, increment: delayIncrement, limit: maxDelay))
        }
    }
}

private func linearWait(_ failures: Int, increment: Double, limit: Double) -> Double {
    increment > 0 && limit > 0 ? min(Double(failures) * increment, limit) : 0
}

enum RetryDecision<E> {
    case retry(after: Double)
    case fail(E)
}

extension Signal {
    /// Runs `source`, and asks `decide` about each error and the number of errors so far.
    static func retrying<F>(
        _ source: Source<T, F>, on queue: Queue, decide: @escaping (F, Int) -> RetryDecision<E>
    ) -> Signal<T, E> {
        Signal(after: source) { sink in
            let failures: Cell<Int> = Cell(0)
            sink.runRounds(from: source, cleanup: .beforeSuccessor) { ending in
                guard case .failed(let error) = ending else {
                    sink.finish(.completed)
                    return nil
                }
                failures.value += 1
                switch decide(error, failures.value) {
                case .retry(let wait):
                    return delay(wait, queue: queue)(Signal<T, F>(source: source)).source
                case .fail(let failure):
                    sink.finish(.failed(failure))
                    return nil
                }
            }
        }
    }
}
