import Foundation
import SwiftSignalKit

/// Rewrites a report until it is disposed. It uses no signal, so that it does not appear in its own report.
///
/// Safe to share: its state is touched only on `queue`.
final class ReportWatch: Disposable, @unchecked Sendable {
    private let queue: Queue = Queue(name: "SignalKitInspector.watch", qos: .utility)
    private let url: URL
    private let interval: Double
    private let onError: (@Sendable (any Error) -> Void)?
    private var isStopped: Bool = false
    private var isFailing: Bool = false

    init(url: URL, interval: Double, onError: (@Sendable (any Error) -> Void)?) throws {
        self.url = url
        // The upper limit keeps infinity out of the JSON.
        self.interval = interval > 0.1 ? min(interval, 86_400) : 0.1
        self.onError = onError
        try write(refreshInterval: self.interval)
        scheduleRewrite()
    }

    func dispose() {
        queue.sync {
            if !replace(&isStopped, with: true) { rewrite(refreshInterval: nil) }
        }
    }

    /// The pause begins after a write, so that writes of a large report do not pile up.
    private func scheduleRewrite() {
        queue.after(interval) { [self] in
            guard !isStopped else { return }
            rewrite(refreshInterval: interval)
            scheduleRewrite()
        }
    }

    private func rewrite(refreshInterval: Double?) {
        do {
            try write(refreshInterval: refreshInterval)
            isFailing = false
        } catch {
            if let onError { return onError(error) }
            guard !replace(&isFailing, with: true) else { return }
            let message: String = "Cannot write \(url.path). \(error.localizedDescription)"
            FileHandle.standardError.write(Data("\(message.printable)\n".utf8))
        }
    }

    private func write(refreshInterval: Double?) throws {
        try Report(Inspector.takeSnapshot(), refreshInterval: refreshInterval).write(to: url)
    }
}
