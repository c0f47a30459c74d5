import SwiftSignalKit
import Testing

/// Everything that `signal` sends, as `Watch` writes it.
private func text<T, E>(of signal: Signal<T, E>) async -> String {
    await withCheckedContinuation { continuation in
        let log = Log()
        (dematerialize(signal: signal) |> afterDisposed { continuation.resume(returning: log.text) }).start(next: {
            switch $0 {
            case .Next(let value): log.add("\(value)")
            case .Error(let error): log.add("error(\(error))")
            case .Completion: log.add("done")
            }
        })
    }
}

/// Reports when it starts, then waits until its task is cancelled and reports that.
private struct Hang: Sendable {
    let started = ValuePromise<Bool>()
    let cancelled = ValuePromise<Bool>()

    func run() async -> Int {
        started.set(true)
        _ = try? await SafeInts.never().firstValue()
        cancelled.set(true)
        return -1
    }
}

struct TaskSignalTests {
    @Sendable private func half(_ value: Int) async throws(Boom) -> Int {
        guard value.isMultiple(of: 2) else { throw .boom }
        return value / 2
    }

    @Test func awaitingInfersItsErrorType() async {
        let safe = Signal.awaiting { await Task { 1 }.value }
        let untyped = Signal.awaiting { try await half(3) }
        let typed = Signal.awaiting { () async throws(Boom) -> Int in try await half(4) }
        #expect(type(of: safe) == SafeInts.self && type(of: untyped) == Signal<Int, any Error>.self)
        #expect(type(of: typed) == Signal<Int, Boom>.self)
        #expect(await [text(of: safe), text(of: untyped), text(of: typed)] == ["1 done", "error(boom)", "2 done"])
    }

    @Test func awaitingIsColdAndDisposalCancels() async {
        let hang = Hang()
        let signal = Signal.awaiting { await hang.run() }
        #expect(current(hang.started.get()) == nil)
        let watch = Watch(signal)
        _ = await hang.started.get().get()
        watch.handle.dispose()
        #expect(await hang.cancelled.get().get() && watch.text == "")
    }

    @available(macOS 15.0, iOS 18.0, *)
    @Test func iteratingKeepsTheErrorType() async {
        let safe = Signal.iterating(emitting([1, 2], before: SafeInts.complete()).values)
        let failing = emitting([1], before: .fail(Boom.boom)).values
        let typed = Signal.iterating(failing)
        #expect(type(of: safe) == SafeInts.self && type(of: typed) == Signal<Int, Boom>.self)
        #expect(await [text(of: safe), text(of: typed)] == ["1 2 done", "1 error(boom)"])
        #expect(await text(of: Signal.iterating(throwing: failing)) == "1 error(boom)")
    }

    @available(macOS 15.0, iOS 18.0, *)
    @Test func disposalEndsTheIteration() async {
        let (stream, continuation) = AsyncStream<Int>.makeStream()
        let ended = ValuePromise<Bool>()
        continuation.onTermination = { _ in ended.set(true) }
        continuation.yield(1)
        #expect(await text(of: Signal.iterating(stream) |> take(1)) == "1 done")
        #expect(await ended.get().get())
    }

    @Test func mapAsyncKeepsOrderAndStopsAtAnError() async {
        let numbers = Array(0..<200)
        let slow =
            emitting(numbers, before: Ints.complete())
            |> mapAsync { value in
                for _ in 0..<value % 3 { await Task.yield() }
                return value
            }
        #expect(await text(of: slow) == numbers.map { "\($0) " }.joined() + "done")
        let typed: Signal<Int, Boom> = emitting([2, 3, 4], before: SafeInts.complete()) |> mapAsync(half)
        #expect(await text(of: typed) == "1 error(boom)")
        #expect(await text(of: Signal<Int, Boom>.single(8) |> mapAsync(half) |> mapAsyncLatest(half)) == "2 done")
        #expect(await text(of: SafeInts.single(1) |> mapAsyncLatest { try await half($0) }) == "error(boom)")
    }

    @Test func mapAsyncLatestCancelsTheOlderCall() async {
        let (feed, hang) = (Feed<NoError>(), Hang())
        let signal = emitting([1], before: feed.signal) |> mapAsyncLatest { $0 == 1 ? await hang.run() : $0 }
        var iterator = signal.values.makeAsyncIterator()
        _ = await hang.started.get().get()
        feed.send(2)
        feed.finish()
        #expect(await hang.cancelled.get().get())
        #expect(await [iterator.next(), iterator.next()] == [2, nil])
    }
}
