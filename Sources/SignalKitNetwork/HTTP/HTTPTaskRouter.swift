import Foundation
import SwiftSignalKit

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

/// Passes each task's callbacks to its subscriber. It is the session's delegate, since Linux ignores a task's own.
///
/// A callback that ends a subscription early leaves the task to the disposal that follows, which cancels it.
final class HTTPTaskRouter: NSObject, URLSessionDataDelegate, Sendable {
    typealias Listener = Subscriber<HTTPTransport.Event, HTTPError>

    private let listeners: Guarded<[Int: Listener]> = Guarded([:])

    func add(_ listener: Listener, for task: URLSessionTask) {
        let id: Int = task.taskIdentifier
        listeners.update { $0[id] = listener }
    }

    /// Returns `nil` if the task has completed.
    func remove(_ task: URLSessionTask) -> Listener? {
        let id: Int = task.taskIdentifier
        return listeners.update { $0.removeValue(forKey: id) }
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, didSendBodyData bytesSent: Int64, totalBytesSent: Int64,
        totalBytesExpectedToSend: Int64
    ) {
        listener(of: task)?.putNext(.sent)
    }

    func urlSession(
        _ session: URLSession, dataTask: URLSessionDataTask, didReceive response: URLResponse,
        completionHandler: @escaping @Sendable (URLSession.ResponseDisposition) -> Void
    ) {
        if let head: HTTPResponse = HTTPResponse(response) { listener(of: dataTask)?.putNext(.head(head)) }
        completionHandler(.allow)
    }

    func urlSession(_ session: URLSession, dataTask: URLSessionDataTask, didReceive data: Data) {
        listener(of: dataTask)?.putNext(.chunk(data))
    }

    func urlSession(_ session: URLSession, task: URLSessionTask, didCompleteWithError error: (any Error)?) {
        let listener: Listener? = remove(task)
        guard let error: any Error else { return end(listener, with: task.response) }
        // The error itself is not kept, because it holds the whole URL.
        listener?.putError(.transport((error as? URLError)?.code ?? .unknown, reason: error.localizedDescription))
    }

    func urlSession(
        _ session: URLSession, task: URLSessionTask, willPerformHTTPRedirection response: HTTPURLResponse,
        newRequest request: URLRequest, completionHandler: @escaping @Sendable (URLRequest?) -> Void
    ) {
        end(listener(of: task), with: response)
        // On Linux, answering for a task that has been cancelled traps.
        #if !canImport(FoundationNetworking)
        completionHandler(nil)
        #endif
    }

    #if canImport(FoundationNetworking)
    /// Linux asks after the whole 401 reply has arrived, and its default handling would leave the task open for ever.
    func urlSession(
        _ session: URLSession, task: URLSessionTask, didReceive challenge: URLAuthenticationChallenge,
        completionHandler: @escaping @Sendable (URLSession.AuthChallengeDisposition, URLCredential?) -> Void
    ) {
        end(listener(of: task), with: task.response)
    }

    /// Linux asks when a reused connection has died. It would send the request again without its body, and hang.
    func urlSession(
        _ session: URLSession, task: URLSessionTask,
        needNewBodyStream completionHandler: @escaping @Sendable (InputStream?) -> Void
    ) {
        completionHandler(nil)
        // This one callback comes on the thread that reads the sockets.
        session.delegateQueue.addOperation { [self] in
            listener(of: task)?.putError(
                .transport(.networkConnectionLost, reason: "The server closed the connection."))
        }
    }
    #endif

    private func listener(of task: URLSessionTask) -> Listener? {
        let id: Int = task.taskIdentifier
        return listeners.update { $0[id] }
    }

    private func end(_ listener: Listener?, with response: URLResponse?) {
        guard let last: HTTPResponse = HTTPResponse(response) else {
            listener?.putError(.transport(.badServerResponse, reason: "The reply is not HTTP."))
            return
        }
        listener?.putNext(.end(last))
        listener?.putCompletion()
    }
}

extension HTTPResponse {
    fileprivate init?(_ response: URLResponse?) {
        guard let http: HTTPURLResponse = response as? HTTPURLResponse, let url: URL = http.url else { return nil }
        self.init(url: url, status: http.statusCode, headers: http.allHeaderFields as? [String: String] ?? [:])
    }
}
