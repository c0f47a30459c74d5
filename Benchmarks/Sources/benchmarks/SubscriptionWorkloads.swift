import SwiftSignalKit

/// The cost of building signals, subscribing and disposing.
extension Workload {
    static var churn: Workload {
        Workload(name: "churn", unit: "build four operators, take a value, dispose", units: 20_000) { count, sum in
            let state: ValuePromise<Int> = ValuePromise(7)
            for offset in 0..<count {
                (state.get() |> map { $0 &+ offset } |> filter { $0 > 0 } |> distinctUntilChanged |> take(1))
                    .start(next: { sum.value &+= $0 }).dispose()
            }
        } callbacks: { count, sum in
            let state: LockedCallbacks<Int> = LockedCallbacks(7)
            for offset in 0..<count {
                state.remove(state.add { if $0 &+ offset > 0 { sum.value &+= $0 &+ offset } })
            }
        }
    }

    static var crowd: Workload {
        let scatter: Int = 7919
        return Workload(name: "crowd", unit: "one of 10,000 joining, then leaving", units: 10_000) { count, sum in
            let state: ValuePromise<Int> = ValuePromise(1)
            let handles: [Disposable] = (0..<count).map { _ in state.get().start(next: { sum.value &+= $0 }) }
            for index in 0..<count { handles[index * scatter % count].dispose() }
        } callbacks: { count, sum in
            let state: LockedCallbacks<Int> = LockedCallbacks(1)
            let keys: [Int] = (0..<count).map { _ in state.add { sum.value &+= $0 } }
            for index in 0..<count { state.remove(keys[index * scatter % count]) }
        }
    }

    static var screen: Workload {
        Workload(name: "screen", unit: "bind three sources, take four updates, unbind", units: 5_000) { count, sum in
            let message: Promise<Message> = Promise(Message(id: 0, text: "a message longer than fifteen bytes"))
            let theme: ValuePromise<String> = ValuePromise("day", ignoreRepeated: true)
            let unread: ValuePromise<Int> = ValuePromise(0, ignoreRepeated: true)
            for id in 1...count {
                let handles: DisposableSet = DisposableSet()
                let width: Signal<Int, NoError> =
                    combineLatest(visible(message.get()), theme.get(), unread.get())
                    |> mapToSignal { message, theme, unread in
                        title(message, theme: theme) |> map { $0.utf8.count + unread }
                    }
                handles.add(width.start(next: { sum.value &+= $0 }))
                message.set(.single(Message(id: id, text: "another message longer than fifteen bytes")))
                theme.set(id & 1 == 0 ? "day" : "night")
                unread.set(id)
                unread.set(0)
                handles.dispose()
            }
        }
    }
}

private final class Message {
    let id: Int
    let text: String

    init(id: Int, text: String) {
        self.id = id
        self.text = text
    }
}

// Apps build pipelines across functions that the optimiser cannot see through.

@inline(never)
private func visible(_ messages: Signal<Message, NoError>) -> Signal<Message, NoError> {
    messages |> filter { !$0.text.isEmpty } |> distinctUntilChanged(isEqual: { $0.id == $1.id })
}

@inline(never)
private func title(_ message: Message, theme: String) -> Signal<String, NoError> {
    .single(message) |> map { $0.id & 1 == 0 ? $0.text : theme }
}
