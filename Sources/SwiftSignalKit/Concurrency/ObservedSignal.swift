import Observation

/// The latest value of a signal, as an observable property that a SwiftUI view can read.
///
/// It subscribes when it is made, and disposes the subscription when it is freed.
///
/// ```swift
/// struct Badge: View {
///     let unread: ObservedSignal<Int>
///     var body: some View { Text("\(unread.value)") }
/// }
/// ```
@available(macOS 14.0, iOS 17.0, tvOS 17.0, watchOS 10.0, *)
@MainActor
public final class ObservedSignal<T: Sendable>: Observable {
    private let registrar: ObservationRegistrar = ObservationRegistrar()
    private let bag: DisposeBag = DisposeBag()
    private var latest: T

    /// Follows `signal`. The value is `initial` until it sends one, which a promise does before this returns.
    public init(_ signal: Signal<T, NoError>, initial: T, file: String = #fileID, line: Int = #line) {
        latest = initial
        signal.startOnMain(next: { [weak self] in self?.update($0) }, file: file, line: line).disposed(by: bag)
    }

    /// The latest value. Reading it inside a view's body or `withObservationTracking` observes it.
    public var value: T {
        registrar.access(self, keyPath: \.value)
        return latest
    }

    private func update(_ new: T) {
        releaseHere(registrar.withMutation(of: self, keyPath: \.value) { replace(&latest, with: new) })
    }
}
