import Foundation
import SignalKitNetwork
import SwiftSignalKit
import Testing

struct HTTPJSONTests {
    private enum Role: String, Decodable { case admin }

    private struct User: Decodable, Equatable {
        var fullName: String
        var roles: [String: [Role]]?
    }

    @Test func decodesWithTheGivenDecoder() async throws {
        let server = HTTPTestServer { $1.reply(body: #"{"full_name": "Ada"}"#) }
        defer { server.stop() }
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        for headers in [[:], ["ACCEPT": "text/json"]] {
            let signal = HTTPClient.once().json(
                User.self, from: HTTPRequest(server.url(), headers: headers), decoder: decoder)
            #expect(try await signal.firstValue() == User(fullName: "Ada"))
        }
        #expect(server.requests.map { $0.headers["accept"] } == ["application/json", "text/json"])
    }

    @Test(arguments: [
        ("", "invalid data at $"), ("secret", "invalid data at $"), ("{}", "$.fullName is missing"),
        (#"{"fullName": 7}"#, "expected String at $.fullName"),
        (#"{"fullName": "", "roles": {"secret": ["admin", "secret"]}}"#, "invalid data at $.roles.*[1]"),
        (#"{"fullName": "", "roles": {"4711": ["secret"]}}"#, "invalid data at $.roles.*[0]"),
    ])
    func errorSaysWhereWithoutQuotingTheBody(body: String, summary: String) async throws {
        let server = HTTPTestServer { $1.reply(body: body) }
        defer { server.stop() }
        let error = try #require(await HTTPClient.eager.json(User.self, from: server.get()).httpError())
        #expect(HTTPTestFailure(error) == .decoding)
        #expect(error.localizedDescription == "The body could not be decoded: \(summary).")
        #expect(server.requests.count == 1)
    }

    @Test func statusComesBeforeDecoding() async throws {
        let server = HTTPTestServer { $1.reply(403, body: "1") }
        defer { server.stop() }
        #expect(try await HTTPClient.once().json(Int.self, from: server.get()).httpFailure() == .status(403, body: "1"))
    }
}
