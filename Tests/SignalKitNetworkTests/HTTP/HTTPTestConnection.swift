import Foundation
import SwiftSignalKit

struct HTTPTestRequest {
    var method: String
    var path: String
    /// By names in lower case.
    var headers: [String: String]
    var body = Data()
    /// How many requests came before it on its connection.
    var turn: Int
}

/// The server's end of a connection. It stays open after a script, until the client closes it.
final class HTTPTestConnection: Sendable {
    private let socket: Int32
    private let over = Atomic(value: false)
    private let turns = Atomic(value: 0)

    init(_ socket: Int32) {
        self.socket = socket
        var on: Int32 = 1
        setsockopt(socket, Int32(IPPROTO_TCP), TCP_NODELAY, &on, socklen_t(MemoryLayout<Int32>.size))
    }

    deinit {
        close(socket)
    }

    var isOver: Bool { over.with { $0 } }

    /// Returns whether the client was still there.
    @discardableResult
    func send(_ data: Data) -> Bool {
        // Safe: the pointer is used only within the call, which blocks until all is sent or the peer has gone.
        data.withUnsafeBytes { Foundation.send(socket, $0.baseAddress, $0.count, Int32(MSG_NOSIGNAL)) } == data.count
    }

    @discardableResult
    func send(_ text: String) -> Bool { send(Data(text.utf8)) }

    func head(_ status: Int = 200, _ headers: String...) { send(Self.head(status, headers)) }

    func reply(_ status: Int = 200, _ headers: String..., body: String = "") {
        send(Self.head(status, headers + ["Content-Length: \(body.utf8.count)"]) + body)
    }

    @discardableResult
    func chunk(_ text: String) -> Bool { send("\(String(text.utf8.count, radix: 16))\r\n\(text)\r\n") }

    /// Closes in good order.
    func hangUp() {
        _ = over.swap(true)
        shutdown(socket, Int32(SHUT_RDWR))
    }

    /// Makes the close that follows the script a reset.
    func reset() {
        _ = over.swap(true)
        var abrupt = linger(l_onoff: 1, l_linger: 0)
        setsockopt(socket, SOL_SOCKET, SO_LINGER, &abrupt, socklen_t(MemoryLayout<linger>.size))
    }

    /// Returns `nil` when the client closes first.
    func readRequest() -> HTTPTestRequest? {
        var input = Data()
        let blank = Data("\r\n\r\n".utf8)
        while input.range(of: blank) == nil { if !read(into: &input) { return nil } }
        let end = input.range(of: blank)!
        let lines = String(decoding: input[..<end.lowerBound], as: UTF8.self).components(separatedBy: "\r\n")
        let start = lines[0].components(separatedBy: " ")
        var request = HTTPTestRequest(method: start[0], path: start[1], headers: [:], turn: turns.modify { $0 + 1 } - 1)
        for field in lines.dropFirst().map({ $0.split(separator: ":", maxSplits: 1, omittingEmptySubsequences: false) })
        {
            request.headers[field[0].lowercased()] = field[1].trimmingCharacters(in: .whitespaces)
        }
        request.body = Data(input[end.upperBound...])
        let length = request.headers["content-length"].flatMap { Int($0) } ?? 0
        while request.body.count < length { if !read(into: &request.body) { return nil } }
        return request
    }

    private func read(into data: inout Data) -> Bool {
        var buffer = [UInt8](repeating: 0, count: 16_384)
        let count = recv(socket, &buffer, buffer.count, 0)
        data.append(contentsOf: buffer.prefix(max(0, count)))
        return count > 0
    }

    private static func head(_ status: Int, _ headers: [String]) -> String {
        (["HTTP/1.1 \(status) Status"] + headers + ["", ""]).joined(separator: "\r\n")
    }
}
