import SwiftSignalKit

/// The logic of the "choose a username" screen. It knows nothing of terminals, and is used on one queue.
final class UsernameModel {
    struct State: Equatable {
        var name: String = ""
        var status: Status = .empty
    }

    let account: Promise<Account> = Promise(Account(username: nil))
    let theme: ValuePromise<Theme> = ValuePromise(.dark)
    let state: ValuePromise<State> = ValuePromise(State(), ignoreRepeated: true)

    private let directory: Directory
    private let queue: Queue
    private let request: MetaDisposable = MetaDisposable()

    init(directory: Directory, queue: Queue = .mainQueue()) {
        self.directory = directory
        self.queue = queue
    }

    deinit {
        request.dispose()
    }

    var current: State { state.value ?? State() }

    /// Everything that the screen is drawn from.
    var screen: Signal<(Theme, Account, State), NoError> {
        combineLatest(queue: queue, theme.get(), account.get(), state.get())
    }

    func setName(_ name: String) {
        guard name != current.name, current.status != .saving else { return }
        if let problem = Status(problemWith: name) {
            request.set(nil)
            state.set(State(name: name, status: problem))
            return
        }
        state.set(State(name: name, status: .checking))
        // `delay` postpones the request itself, and `set` cancels the previous one, whether waiting or in flight.
        let check: Signal<Status, NoError> = directory.status(of: name) |> delay(0.3, queue: queue) |> deliverOn(queue)
        request.set(check.start(next: { [weak self] in self?.setStatus($0) }))
    }

    func save() {
        guard current.status == .available else { return }
        setStatus(.saving)
        request.set(
            (directory.claim(current.name) |> deliverOn(queue)).start(next: { [weak self] account in
                self?.account.set(.single(account))
                self?.setStatus(.yours)
            }))
    }

    private func setStatus(_ status: Status) {
        state.modify { State(name: $0.name, status: status) }
    }
}
