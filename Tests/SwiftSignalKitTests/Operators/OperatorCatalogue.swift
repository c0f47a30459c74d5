import SignalKitTesting
import SwiftSignalKit

/// What an entry may build its operator with.
struct Parts {
    let queue: Queue
    /// The entry's closures capture this, so that the suite can see them being released.
    let token: OnDeinit

    func keep<T>(_ value: T) -> T {
        token.touch()
        return value
    }

    /// An inner signal that sends `value` a second later.
    func later(_ value: Int) -> Ints { .single(keep(value)) |> delay(1, queue: queue) }
}

/// One operator in the conformance suite.
struct Entry: CustomStringConvertible, Sendable {
    let description: String
    /// What arrives if the source sends 1, 2, 3, with time to settle after each, and completes.
    let completed: String
    /// What arrives if the source fails with "x" instead of completing.
    let failed: String
    /// Whether each of a run of distinct values comes out exactly once, unchanged and in order.
    let isLossless: Bool
    let build: @Sendable (Ints, Parts) -> Signal<String, String>

    init<T, E>(
        _ name: String, _ completed: String = "1 2 3 done", failed: String? = nil, lossless: Bool? = nil,
        _ build: @escaping @Sendable (Ints, Parts) -> Signal<T, E>
    ) {
        description = name
        self.completed = completed
        self.failed = failed ?? String(completed.dropLast(4)) + "error(x)"
        isLossless = lossless ?? (completed == "1 2 3 done")
        self.build = { build($0, $1) |> map { "\($0)" } |> mapError { "\($0)" } }
    }
}

/// Every operator. A new one is entered here.
let catalogue: [Entry] =
    valueEntries + flatteningEntries + combiningEntries + recoveryEntries + effectEntries + timeEntries

private let valueEntries: [Entry] = [
    Entry("map") { s, p in s |> map { p.keep($0) } },
    Entry("filter", "1 3 done") { s, p in s |> filter { p.keep($0) != 2 } },
    Entry("flatMap", "10 0 30 done") { s, p in
        s |> map { $0 == 2 ? nil : $0 } |> flatMap { (value: Int) in p.keep(value * 10) } |> map { $0 ?? 0 }
    },
    Entry("distinctUntilChanged", "0 1 done") { s, _ in s |> map { $0 / 2 } |> distinctUntilChanged },
    Entry("distinctUntilChanged(isEqual:)", "1 3 done") { s, p in
        s |> distinctUntilChanged(isEqual: { p.keep($1 - $0 == 1) })
    },
    Entry("ignoreValues", "done") { s, _ in s |> ignoreValues },
    Entry("take", "1 2 done", failed: "1 2 done") { s, _ in s |> take(2) },
    Entry("take(.max)") { s, _ in s |> take(.max) },
    Entry("take(.min)", "done") { s, _ in s |> take(.min) },
    Entry("take(until:)", "1 done", failed: "1 done") { s, p in
        s |> take(until: { SignalTakeAction(passthrough: $0 == 1, complete: p.keep($0 == 2)) })
    },
    Entry("takeLast", "3 done", failed: "error(x)") { s, _ in s |> takeLast },
    Entry("last", "Optional(3) done", failed: "error(x)") { s, _ in s |> last },
    Entry("reduceLeft", "16 done", failed: "error(x)") { s, p in s |> reduceLeft(value: 10, f: { p.keep($0 + $1) }) },
    Entry("reduceLeft(emit)", "0 1 3 6 done", failed: "0 1 3 error(x)") { s, p in
        s
            |> reduceLeft(value: 0) { sum, next, emit in
                emit(sum)
                return p.keep(sum + next)
            }
    },
    Entry("reduceLeft(generator:)", "1 3 6 done", failed: "1 3 error(x)") { s, p in
        s |> reduceLeft(0) { sum, next in p.later(next) |> map { (sum + $0, $0 == 2 ? .None : .Some($0)) } }
    },
    Entry(
        "dematerialize", "Next(1) Next(2) Next(3) Completion done", failed: #"Next(1) Next(2) Next(3) Error("x") done"#
    ) {
        s, _ in dematerialize(signal: s)
    },
    Entry("materialize") { s, _ in materialize(signal: dematerialize(signal: s)) },
]

private let flatteningEntries: [Entry] = [
    Entry("deferred") { s, p in deferred { p.keep(s) } },
    Entry("mapToSignal(constant)") { s, p in s |> mapToSignal { Ints.single(p.keep($0)) } },
    Entry("mapToSignal(producer)") { s, p in s |> mapToSignal { ints(p.keep($0)) } },
    Entry("mapToSignal(later)", lossless: false) { s, p in s |> mapToSignal(p.later) },
    Entry("mapToSignal, as the only inner") { s, p in Ints.single(0) |> mapToSignal { _ in p.keep(s) } },
    Entry("mapToSignal, as the last inner") { s, p in ints(0, 1) |> mapToSignal { $0 == 0 ? p.later(9) : s } },
    Entry("mapToSignalPromotingError") { s, p in SafeInts.single(0) |> mapToSignalPromotingError { _ in p.keep(s) } },
    Entry("switchToLatest") { s, _ in s |> map { ints($0) } |> switchToLatest },
    Entry("mapToQueue") { s, p in s |> mapToQueue(p.later) },
    Entry("mapToQueue, as an inner") { s, p in ints(0, 1) |> mapToQueue { $0 == 0 ? .complete() : p.keep(s) } },
    Entry("queue") { s, _ in s |> map { ints($0) } |> queue },
    Entry("mapToThrottled", lossless: false) { s, p in s |> mapToThrottled(p.later) },
    Entry("throttled") { s, _ in s |> map { ints($0) } |> throttled },
    Entry("then, first", "1 2 3 9 done", failed: "1 2 3 error(x)") { s, p in s |> then(p.later(9)) },
    Entry("then, second") { s, _ in ints() |> then(s) },
    Entry("feedbackLoop", "done") { s, p -> Ints in
        feedbackLoop(once: { if case .loop(6) = $0 { nil } else { p.keep(s) } }, reduce: +)
    },
]

private let combiningEntries: [Entry] = [
    Entry("combineLatest(2)") { s, _ in combineLatest(s, ints(0)) |> map { $0 + $1 } },
    Entry("combineLatest(3)") { s, _ in combineLatest(ints(0), s, ints(0)) |> map { $0.1 } },
    Entry("combineLatest(4)") { s, _ in combineLatest(ints(0), ints(0), ints(0), s) |> map { $0.3 } },
    Entry("combineLatest(5)") { s, _ in combineLatest(ints(0), ints(0), ints(0), ints(0), s) |> map { $0.4 } },
    Entry("combineLatest(queue:)") { s, p in combineLatest(queue: p.queue, s, ints(0)) |> map { $0.0 } },
    Entry("combineLatest(array)") { s, _ in combineLatest([ints(0), s]) |> map { $0[1] } },
    Entry("combineLatest(seeded)", "(7,8) (1,8) (2,8) (3,8) done") { s, _ in combineLatest(s, 7, ints(), 8) },
]

private let recoveryEntries: [Entry] = [
    Entry("mapError", failed: "1 2 3 error(x!)") { s, p in s |> mapError { p.keep($0) + "!" } },
    Entry("castError", failed: "1 2 3 done") { s, _ in s |> `catch` { _ in .complete() } |> castError(Int.self) },
    Entry("catch", failed: "1 2 3 9 done") { s, p in s |> `catch` { _ in p.later(9) } },
    Entry("catch, as the handler") { s, p in Ints.fail("first") |> `catch` { _ in p.keep(s) } },
    Entry("restart", "1 2 3", failed: "1 2 3 error(x)", lossless: true) { s, _ in s |> restart },
    Entry("recurse", "1 2 3", failed: "1 2 3 error(x)", lossless: true) { s, _ in s |> recurse(5) },
    Entry("restartIfError", failed: "1 2 3") { s, _ in s |> restartIfError },
    Entry("restartOrMapError", failed: "1 2 3 error(1)") { s, p in s |> restartOrMapError { .error(p.keep($0.count)) }
    },
    Entry("retry", failed: "1 2 3") { s, p in s |> retry(1, maxDelay: 1, onQueue: p.queue) },
    Entry("retry(retryOnError:)") { s, p in
        s
            |> retry(
                retryOnError: { p.keep($0 != "x") }, delayIncrement: 1, maxDelay: 1, maxRetries: nil, onQueue: p.queue)
    },
]

private let effectEntries: [Entry] = [
    Entry("beforeNext") { s, p in s |> beforeNext(p.keep) },
    Entry("afterNext") { s, p in s |> afterNext(p.keep) },
    Entry("beforeStarted") { s, p in s |> beforeStarted(p.token.touch) },
    Entry("beforeCompleted") { s, p in s |> beforeCompleted(p.token.touch) },
    Entry("afterCompleted") { s, p in s |> afterCompleted(p.token.touch) },
    Entry("afterDisposed") { s, p in s |> afterDisposed(p.token.touch) },
    Entry("withState") { s, p in withState(s, { p.token }) },
    Entry("debug_measureTimeToFirstEvent") { s, _ in s |> debug_measureTimeToFirstEvent(label: "conformance") },
]

private let timeEntries: [Entry] = [
    Entry("deliverOn") { s, p in s |> deliverOn(p.queue) },
    Entry("runOn") { s, p in s |> runOn(p.queue) },
    Entry("delay") { s, p in s |> delay(1, queue: p.queue) },
    Entry("suspendAwareDelay") { s, p in s |> suspendAwareDelay(1, queue: p.queue) },
    Entry("timeout") { s, p in s |> timeout(1e6, queue: p.queue, alternate: p.later(9)) },
    Entry("timeout, as the alternate") { s, p in .never() |> timeout(1, queue: p.queue, alternate: s) },
]
