import Foundation
import SwiftSignalKit

/// What a test throws when what it waits for has not come.
package struct NothingCame: Error, CustomStringConvertible {
    package let description: String
}

/// Collects values from any thread, for a test to wait for in order.
///
/// Safe to share: the condition's lock guards the state.
package final class Inbox<Value>: @unchecked Sendable {
    private let condition = NSCondition()
    private var values: [Value] = []
    private var taken = 0
    private var ending: (any Error)?
    private let subscription = MetaDisposable()

    package init() {}

    package convenience init<E>(_ signal: Signal<Value, E>) {
        self.init()
        subscription.set(
            signal.start(
                next: { [weak self] in self?.put($0) }, error: { [weak self] in self?.end($0 as? any Error) },
                completed: { [weak self] in self?.end() }))
    }

    deinit {
        subscription.dispose()
    }

    /// Everything so far, taken or not.
    package var all: [Value] { change { values } }

    package func put(_ value: Value) {
        change { values.append(value) }
    }

    package func end(_ error: (any Error)? = nil) {
        change { ending = error ?? NothingCame(description: "It ended after \(values.suffix(20)).") }
    }

    /// Takes values up to the first that is wanted. The time limit is only there to fail a test that would hang.
    @discardableResult
    package func next(where isWanted: (Value) -> Bool = { _ in true }) throws -> Value {
        let deadline = Date(timeIntervalSinceNow: 60)
        while true {
            let value: Value = try change {
                while taken == values.count {
                    if let ending { throw ending }
                    guard condition.wait(until: deadline) else {
                        throw NothingCame(description: "Nothing came after \(values.suffix(20)).")
                    }
                }
                taken += 1
                return values[taken - 1]
            }
            if isWanted(value) { return value }
        }
    }

    /// Waits for the end, and returns everything.
    package func untilEnd() throws -> [Value] {
        do {
            while true { try next() }
        } catch is NothingCame where change({ ending != nil }) {
            return all
        }
    }

    private func change<Result>(_ body: () throws -> Result) rethrows -> Result {
        condition.lock()
        defer {
            condition.broadcast()
            condition.unlock()
        }
        return try body()
    }
}

extension Inbox where Value: Equatable {
    package func wait(for value: Value) throws {
        try next { $0 == value }
    }
}
