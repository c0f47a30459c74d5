import Foundation

/// What an app writes by hand without a library: a value and its callbacks behind a lock.
///
/// It promises less than a signal does: concurrent and nested sends reach its callbacks out of order.
final class LockedCallbacks<Value> {
    private let lock: NSLock = NSLock()
    private var value: Value?
    private var callbacks: [Int: (Value) -> Void] = [:]
    private var nextKey: Int = 0

    init(_ value: Value? = nil) {
        self.value = value
    }

    /// Calls `callback` with the current value, if there is one, and with each later one.
    func add(_ callback: @escaping (Value) -> Void) -> Int {
        let (key, current): (Int, Value?) = lock.withLock {
            nextKey += 1
            callbacks[nextKey] = callback
            return (nextKey, value)
        }
        if let current { callback(current) }
        return key
    }

    func remove(_ key: Int) {
        _ = lock.withLock { callbacks.removeValue(forKey: key) }
    }

    func send(_ new: Value) {
        let audience: [Int: (Value) -> Void] = lock.withLock {
            value = new
            return callbacks
        }
        for callback in audience.values { callback(new) }
    }
}

/// Runs `consume` in a task while the calling thread runs `produce`, and waits for both.
func consuming(_ consume: @escaping @Sendable () async -> Void, while produce: () -> Void = {}) {
    let done: DispatchSemaphore = DispatchSemaphore(value: 0)
    Task.detached {
        await consume()
        done.signal()
    }
    produce()
    done.wait()
}

/// A finished stream of `0..<count`.
func filledStream(count: Int) -> AsyncStream<Int> {
    AsyncStream { continuation in
        for value in 0..<count { continuation.yield(value) }
        continuation.finish()
    }
}

/// State behind a lock, for the baselines that join several sources.
final class LockedState<State> {
    private let lock: NSLock = NSLock()
    private var state: State

    init(_ state: State) {
        self.state = state
    }

    func update<Result>(_ body: (inout State) -> Result) -> Result {
        lock.withLock { body(&state) }
    }
}

/// Sends `0..<count` through a stream to a task that adds the values up meanwhile.
func streamAcrossThreads(count: Int, into sum: Checksum) {
    let (stream, continuation): (AsyncStream<Int>, AsyncStream<Int>.Continuation) = AsyncStream.makeStream()
    consuming {
        for await value in stream { sum.value &+= value }
    } while: {
        for value in 0..<count { continuation.yield(value) }
        continuation.finish()
    }
}
