extension Signal where E == NoError {
    /// Waits for the first value, then unsubscribes.
    ///
    /// - Warning: It never returns if the signal completes without a value or the task is cancelled. Cancelling does
    ///   unsubscribe.
    @available(macOS 10.15, iOS 13.0, tvOS 13.0, watchOS 6.0, *)
    public func get() async -> T {
        let subscription: MetaDisposable = MetaDisposable()
        return await withTaskCancellationHandler {
            // Unsafe, because a checked continuation would report the documented cases in which it is never resumed.
            // `take(1)` resumes it at most once.
            await withUnsafeContinuation { (continuation: UnsafeContinuation<UncheckedSendable<T>, Never>) in
                subscription.set(
                    (self |> take(1)).start(next: { continuation.resume(returning: UncheckedSendable($0)) }))
            }.value
        } onCancel: {
            subscription.dispose()
        }
    }
}
