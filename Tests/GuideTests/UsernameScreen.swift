import SwiftSignalKit

@MainActor
final class UsernameScreen {
    enum Status { case tooShort, checking, available, taken }

    private(set) var status = Status.tooShort
    private let name = ValuePromise("", ignoreRepeated: true)
    private let bag = DisposeBag()

    init(isTaken: @escaping @Sendable (String) -> Signal<Bool, NoError>) {
        let statuses =
            name.get()
            |> mapToSignal { name -> Signal<Status, NoError> in
                guard name.count >= 5 else { return .single(.tooShort) }
                let check = isTaken(name) |> delay(0.3, queue: .mainQueue())
                return .single(.checking) |> then(check |> map { $0 ? .taken : .available })
            }
        statuses.startOnMain(next: { [weak self] in self?.status = $0 }).disposed(by: bag)
    }

    func type(_ text: String) { name.set(text) }
}
