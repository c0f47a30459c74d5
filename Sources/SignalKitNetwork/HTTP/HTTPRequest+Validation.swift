import Foundation

#if canImport(FoundationNetworking)
import FoundationNetworking
#endif

extension HTTPRequest {
    /// The request as URLSession takes it. On Linux that would send a line break in a header as it is.
    func validated() throws(HTTPError) -> URLRequest {
        var parts: URLComponents? = URLComponents(url: url, resolvingAgainstBaseURL: true)
        // URLSession on Linux knows a scheme only in lower case.
        parts?.scheme = HTTPOrigin(url)?.scheme
        guard parts?.scheme != nil, let target: URL = parts?.url else {
            throw .invalidRequest("the URL must be http or https, with a host and a valid port")
        }
        guard method.isHTTPToken else { throw .invalidRequest("the method is not a single word") }
        guard body.isEmpty || !["GET", "HEAD"].contains(sentMethod) else {
            throw .invalidRequest("\(sentMethod) cannot have a body")
        }
        var request: URLRequest = URLRequest(url: target)
        request.httpMethod = sentMethod
        request.httpBody = body.isEmpty ? nil : body
        for (name, value): (String, String) in headers {
            guard name.isHTTPToken else { throw .invalidRequest("a header's name is not a single word") }
            guard !value.utf8.contains(where: { ($0 < 0x20 && $0 != 0x09) || $0 == 0x7F }) else {
                throw .invalidRequest("the header \(name) holds a control character")
            }
            guard !["content-length", "transfer-encoding"].contains(name.lowercased()) else {
                throw .invalidRequest("the header \(name) follows from the body, and cannot be set")
            }
            guard request.value(forHTTPHeaderField: name) == nil else {
                throw .invalidRequest("the header \(name.lowercased()) is given twice")
            }
            request.setValue(value, forHTTPHeaderField: name)
        }
        return request
    }
}

extension String {
    fileprivate var isHTTPToken: Bool {
        !isEmpty && utf8.allSatisfy { (0x21...0x7E).contains($0) && !#""(),/:;<=>?@[\]{}"#.utf8.contains($0) }
    }
}
