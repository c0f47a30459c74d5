import Foundation

extension HTTPRequest {
    /// The headers that follow to another origin. Any other may be a credential, as `X-Api-Key` is.
    private static let harmlessHeaders: Set<String> = [
        "accept", "accept-encoding", "accept-language", "cache-control", "content-encoding", "content-type", "if-range",
        "range", "user-agent",
    ]

    /// The request that `response` redirects to, or `nil` if it is no redirect or not a safe one.
    func redirected(by response: HTTPResponse) -> HTTPRequest? {
        guard [301, 302, 303, 307, 308].contains(response.status),
            let location: String = response.header("Location"), !location.isEmpty,
            let target: URL = URL(string: location, relativeTo: url.absoluteURL)?.absoluteURL,
            let old: HTTPOrigin = HTTPOrigin(url), let new: HTTPOrigin = HTTPOrigin(target),
            new.isSecure || !old.isSecure
        else { return nil }
        var next: HTTPRequest = self
        next.url = target
        if response.status == 303 ? sentMethod != "HEAD" : response.status < 303 && sentMethod == "POST" {
            next.method = "GET"
            next.body = Data()
            next.headers = headers.filter { !$0.key.lowercased().hasPrefix("content-") }
        }
        if new != old { next.headers = next.headers.filter { Self.harmlessHeaders.contains($0.key.lowercased()) } }
        return next
    }
}
