import Foundation

/// A piece of a successful reply.
enum HTTPPart {
    /// `expected` is the length of the whole body, if that is known.
    case chunk(Data, expected: Int64?)
    /// The body is whole. The response does not hold it.
    case end(HTTPResponse)
}

/// Judges one reply as it arrives: its status, its size, and whether it is whole.
struct HTTPReplyReader {
    /// How much is kept of the body of a reply that is not a success.
    private static let refusalLimit: Int64 = 64 << 10

    private let limit: Int64
    private let isHead: Bool
    private var response: HTTPResponse?
    private var expected: Int64?
    private var received: Int64 = 0

    init(limit: Int64, isHead: Bool) {
        self.limit = limit
        self.isHead = isHead
    }

    mutating func read(_ event: HTTPTransport.Event) throws(HTTPError) -> HTTPPart? {
        switch event {
        case .sent:
            return nil
        case .head(let head):
            try begin(head)
            return nil
        case .chunk(let data):
            if response?.isSuccess == false { return try keepOfRefusal(data) }
            received += Int64(data.count)
            guard received <= limit else { throw .tooLarge(limit: limit) }
            return .chunk(data, expected: expected)
        case .end(var last):
            last.body = response?.body ?? Data()
            guard last.isSuccess else { throw .status(last) }
            guard received >= expected ?? 0 else {
                throw .transport(.networkConnectionLost, reason: "The body is shorter than its stated length.")
            }
            return .end(last)
        }
    }

    /// The error to report when the transfer fails, given what has arrived.
    func explain(_ error: HTTPError) -> HTTPError {
        guard let response: HTTPResponse else { return error }
        guard response.isSuccess else { return .status(response) }
        // Linux has no code for a body that breaks off.
        guard case .transport(.unknown, let reason) = error else { return error }
        return .transport(.networkConnectionLost, reason: reason)
    }

    /// A later head replaces an earlier one: Linux also reports interim replies, and a proxy's to `CONNECT`.
    private mutating func begin(_ head: HTTPResponse) throws(HTTPError) {
        response = head.status < 200 ? nil : head
        expected = nil
        guard head.isSuccess, !isHead, head.status != 204, head.header("Transfer-Encoding") == nil,
            let length: Int64 = head.header("Content-Length").flatMap({ Int64($0) }), length >= 0
        else { return }
        guard length <= limit else { throw .tooLarge(limit: limit) }
        if head.header("Content-Encoding")?.lowercased() ?? "identity" == "identity" { expected = length }
    }

    private mutating func keepOfRefusal(_ data: Data) throws(HTTPError) -> HTTPPart? {
        let room: Int64 = min(limit, Self.refusalLimit) - received
        received += Int64(data.count)
        response?.body.append(data.prefix(Int(room)))
        if data.count > room, let response: HTTPResponse { throw .status(response) }
        return nil
    }
}
