import SignalKitNetwork
import SwiftSignalKit

/// Keeps a history in step with a server, over one link after another.
final class ChatClient {
    enum Status: Equatable {
        case connecting
        /// Linked, and caught up with the room.
        case online
        case offline(reason: String)
    }

    private static let answerTimeout: Double = 5

    let status: ValuePromise<Status> = ValuePromise(.connecting, ignoreRepeated: true)
    private let connection: TCPConnection
    private let syncing: Disposable

    init(server: TCPEndpoint, history: History) {
        connection = TCPConnection(
            to: [server], framing: LineFraming(), backoff: RetryBackoff(initialDelay: 0.25, maxDelay: 5))
        let statuses: Signal<Status, NoError> =
            connection.state
            // The app drops a link only with a reason of its own, which stays on show.
            |> filter { if case .waitingToRetry(_, .aborted) = $0 { false } else { true } }
            |> mapToSignal { state in
                LogBridge.log("Client", "\(state)")
                switch state {
                case .connected(let link): return ChatClient.sync(history, over: link)
                case .waitingToRetry(_, let error): return .single(.offline(reason: error.description))
                case .connecting, .disconnected: return .single(.connecting)
                }
            }
        syncing = statuses.start(next: status.set)
    }

    func connect() {
        connection.connect()
    }

    func close() {
        syncing.dispose()
        connection.close()
    }

    private static func sync(_ history: History, over link: TCPLink) -> Signal<Status, NoError> {
        let sending: Signal<Never, ChatError> =
            history.lastDelivered
            |> mapError(ChatError.storage)
            |> mapToSignal { link.send(json: Request.join(after: $0)) }
            |> then(
                history.followPending { $0.isEmpty ? .complete() : link.send(json: Request.post($0.map(\.message))) })
        let pageSizes: Signal<Int, ChatError> = link.receive(json: [Message].self) { page in
            history.receive(page) |> mapError(ChatError.storage) |> map { page.count }
        }
        let receiving: Signal<Status, ChatError> =
            pageSizes
            |> timeout(answerTimeout, queue: .concurrentDefaultQueue(), alternate: .fail(.notAChatPeer))
            |> compactMap { $0 < Message.pageSize ? .online : nil }
        return merge(receiving, sending |> map { _ -> Status in })
            |> `catch` { error in
                LogBridge.log("Client", "dropping the link. \(error)", level: .warning)
                link.abort()
                return .single(.offline(reason: error.description))
            }
    }
}
