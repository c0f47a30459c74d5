import Foundation
import SignalKitTesting
import SwiftSignalKit
import Testing

@testable import SignalKitNetwork

struct HTTPRetryTests {
    private static let url = URL(string: "http://127.0.0.1/")!
    private static let steady = HTTPRetryPolicy(backoff: RetryBackoff(initialDelay: 1, jitter: 0, maxRetries: 3))

    /// When each attempt starts, if all of them fail with a 503 that has `headers`.
    private func attemptTimes(_ policy: HTTPRetryPolicy = steady, headers: [String: String] = [:]) -> [Double] {
        let clock = VirtualClock()
        var times: [Double] = []
        let attempt: Signal<Void, HTTPError> = deferred {
            times.append(clock.now)
            return .fail(.status(HTTPResponse(url: Self.url, status: 503, headers: headers)))
        }
        let recorder = clock.record(policy.run(attempt, of: HTTPRequest(Self.url), queue: clock.queue()))
        clock.runUntilIdle()
        #expect(recorder.error.map(HTTPTestFailure.init) == .status(503) && recorder.events.last?.time == times.last)
        return times
    }

    @Test func defaultWaitsGrowAndVary() {
        let runs = (0..<20).map { _ in attemptTimes(HTTPRetryPolicy()) }
        for times in runs {
            #expect(times.count == 4)
            for (wait, longest) in zip(zip(times.dropFirst(), times).map { $0 - $1 }, [0.5, 1, 2]) {
                #expect(wait > longest / 2 - 1e-6 && wait < longest + 1e-6)
            }
        }
        #expect(Set(runs).count > 1)
    }

    @Test(arguments: [
        ("3", [0, 3, 6, 10.0]), ("60", [0, 60, 120, 180]), ("61", [0]), (String(repeating: "9", count: 400), [0]),
        ("Sun, 06 Nov 1994 08:49:37 GMT", [0, 7, 14, 21]), ("Sunday, 06-Nov-94 08:49:37 GMT", [0, 7, 14, 21]),
        ("Sun Nov  6 08:49:37 1994", [0, 7, 14, 21]), ("Mon, 07 Nov 1994 08:49:37 GMT", [0]),
    ])
    func retryAfterIsHonouredUpToTheCap(value: String, times: [Double]) {
        #expect(attemptTimes(headers: ["Retry-After": value, "Date": "Sun, 06 Nov 1994 08:49:30 GMT"]) == times)
    }

    @Test(arguments: ["0", "", "-5", "1e3", "nan", "soon", "Sun, 06 Nov 1994 08:49:37 GMT"])
    func pastOrMalformedRetryAfterLeavesTheBackoff(value: String) {
        #expect(attemptTimes(headers: ["Retry-After": value]) == [0, 1, 3, 7])
    }

    @Test func dateCountsFromTheLocalClockIfTheReplyHasNone() {
        let response = HTTPResponse(
            url: Self.url, status: 429, headers: ["Retry-After": "Thu, 01 Jan 1970 00:01:00 GMT"])
        #expect(response.retryAfter(now: Date(timeIntervalSince1970: 15)) == 45)
    }

    @Test func disposalDuringTheWaitEndsTheRetries() {
        let clock = VirtualClock()
        let attempt = clock.track(Signal<Void, HTTPError>.fail(.transport(.timedOut, reason: "")))
        let recorder = clock.record(Self.steady.run(attempt.signal, of: HTTPRequest(Self.url), queue: clock.queue()))
        clock.advance(by: 2)
        recorder.dispose()
        clock.runUntilIdle()
        #expect(attempt.subscriptions.count == 2)
    }

    @Test(arguments: [
        ("GET", 503, 4), ("put", 429, 4), ("DELETE", 500, 4), ("POST", 503, 1), ("PATCH", 503, 1), ("GET", 404, 1),
        ("GET", 501, 1),
    ])
    func onlyIdempotentRequestsAndTransientFailuresAreRetried(method: String, status: Int, count: Int) async throws {
        let server = HTTPTestServer { $1.reply(status) }
        defer { server.stop() }
        #expect(
            try await HTTPClient.eager.data(HTTPRequest(server.url(), method: method)).httpFailure() == .status(status))
        #expect(server.requests.count == count)
    }

    @Test func policyCanRetryAPostUntilItSucceeds() async throws {
        let attempts = Atomic(value: 0)
        let server = HTTPTestServer { _, connection in
            switch attempts.modify({ $0 + 1 }) {
            case 1: connection.reset()
            case 2: connection.reply(503, "Retry-After: 0")
            default: connection.reply(body: "done")
            }
        }
        defer { server.stop() }
        var client = HTTPClient.eager
        client.retry.shouldRetry = { $1.isTransient }
        let request = HTTPRequest(server.url(), method: "POST", body: Data([1, 2]))
        #expect(try await client.data(request).firstValue().text == "done")
        #expect(server.requests.map(\.body) == Array(repeating: request.body, count: 3))
    }

    @Test func serversRetryAfterReachesThePolicy() async throws {
        let server = HTTPTestServer { $1.reply(429, "retry-after: 3600") }
        defer { server.stop() }
        #expect(try await HTTPClient.eager.data(server.get()).httpFailure() == .status(429))
        #expect(server.requests.count == 1)
    }
}
