import CSignalKitPrimitives
import Foundation

/// The system calls on a non-blocking TCP socket that is closed on `exec` and never raises `SIGPIPE`.
///
/// Safe: each pointer is passed with its length, and the system does not keep it.
struct Socket {
    #if canImport(Darwin)
    static let streamType: Int32 = SOCK_STREAM
    private static let creationFlags: Int32 = 0
    private static let sendFlags: Int32 = 0
    #else
    static let streamType: Int32 = Int32(SOCK_STREAM.rawValue)
    private static let creationFlags: Int32 = Int32(SOCK_NONBLOCK.rawValue | SOCK_CLOEXEC.rawValue)
    private static let sendFlags: Int32 = Int32(MSG_NOSIGNAL)
    #endif

    let descriptor: Int32

    /// Takes what `socket` or `accept` has just returned.
    private init(_ descriptor: Int32, for operation: @autoclosure () -> String) throws(TCPError) {
        guard descriptor >= 0 else { throw Socket.failure(operation()) }
        self.descriptor = descriptor
        #if canImport(Darwin)
        _ = fcntl(descriptor, F_SETFD, FD_CLOEXEC)
        _ = fcntl(descriptor, F_SETFL, O_NONBLOCK)
        // It fails if the peer has already reset the link, and writing would then raise the signal.
        try closeUnless(set(SOL_SOCKET, SO_NOSIGPIPE, to: 1 as Int32), operation())
        #endif
    }

    /// Reads `errno` before anything can change it.
    private static func failure(_ operation: @autoclosure () -> String) -> TCPError {
        let code: Int32 = errno
        return .system(operation: operation(), code: code)
    }

    private func closeUnless(_ succeeded: Bool, _ operation: @autoclosure () -> String) throws(TCPError) {
        if succeeded { return }
        defer { close(descriptor) }
        throw Socket.failure(operation())
    }

    @discardableResult
    private func set<Value: BitwiseCopyable>(_ level: Int32, _ option: Int32, to value: Value) -> Bool {
        withUnsafeBytes(of: value) { setsockopt(descriptor, level, option, $0.baseAddress, socklen_t($0.count)) } == 0
    }

    var localAddress: SocketAddress {
        var address: SocketAddress = SocketAddress()
        _ = address.fill { getsockname(descriptor, $0, $1) }
        return address
    }

    /// The caller must close it.
    func duplicateDescriptor() throws(TCPError) -> Int32 {
        let copy: Int32 = fcntl(descriptor, F_DUPFD_CLOEXEC, 0)
        guard copy >= 0 else { throw Socket.failure("wait for a socket") }
        return copy
    }

    // MARK: - Connecting and accepting

    /// Starts to connect. The socket becomes writable once `connectError` is known.
    init(connectingTo address: SocketAddress) throws(TCPError) {
        let operation: String = "connect to \(address.endpoint)"
        try self.init(socket(address.family, Socket.streamType | Socket.creationFlags, 0), for: operation)
        let result: Int32 = address.withPointer { connect(descriptor, $0, $1) }
        try closeUnless(result == 0 || errno == EINPROGRESS || errno == EINTR, operation)
    }

    func connectError(to peer: TCPEndpoint) -> TCPError? {
        var code: Int32 = 0
        var length: socklen_t = socklen_t(MemoryLayout<Int32>.size)
        if getsockopt(descriptor, SOL_SOCKET, SO_ERROR, &code, &length) != 0 { code = errno }
        // With nobody listening on a local port, the system may pick that very port and connect the socket to itself.
        if code == 0, localAddress.endpoint == peer { code = ECONNREFUSED }
        return code == 0 ? nil : .system(operation: "connect to \(peer)", code: code)
    }

    init(listeningOn address: SocketAddress) throws(TCPError) {
        let operation: String = "listen on \(address.endpoint)"
        try self.init(socket(address.family, Socket.streamType | Socket.creationFlags, 0), for: operation)
        // Without this, the links of an earlier run would hold the port for a minute.
        set(SOL_SOCKET, SO_REUSEADDR, to: 1 as Int32)
        let isBound: Bool = address.withPointer { bind(descriptor, $0, $1) } == 0
        try closeUnless(isBound && listen(descriptor, SOMAXCONN) == 0, operation)
    }

    /// Returns `nil` if nobody is waiting.
    func acceptNext() throws(TCPError) -> (socket: Socket, peer: TCPEndpoint)? {
        var peer: SocketAddress = SocketAddress()
        while true {
            #if canImport(Darwin)
            let accepted: Int32 = peer.fill { accept(descriptor, $0, $1) }
            #else
            let accepted: Int32 = peer.fill { signalkit_accept(descriptor, $0, $1) }
            #endif
            if accepted < 0, errno == EAGAIN { return nil }
            if accepted < 0, errno == EINTR || errno == ECONNABORTED { continue }
            return (try Socket(accepted, for: "accept a link"), peer.endpoint)
        }
    }

    /// Turns off the delay of small writes, which the link batches itself, and has the system watch the peer.
    func prepareLink(deadPeerTimeout: Double) {
        let tcp: Int32 = Int32(IPPROTO_TCP)
        let seconds: Int32 = deadPeerTimeout > 2 ? Int32(min(deadPeerTimeout, 9 * 3600).rounded(.up)) : 2
        let (quiet, interval): (Int32, Int32) = (seconds / 2, max(1, seconds / 10))
        set(tcp, TCP_NODELAY, to: 1 as Int32)
        set(SOL_SOCKET, SO_KEEPALIVE, to: 1 as Int32)
        set(tcp, TCP_KEEPINTVL, to: interval)
        set(tcp, TCP_KEEPCNT, to: (seconds - quiet) / interval)
        #if canImport(Darwin)
        set(tcp, TCP_KEEPALIVE, to: quiet)
        set(tcp, TCP_RXT_CONNDROPTIME, to: seconds)
        #else
        set(tcp, TCP_KEEPIDLE, to: quiet)
        set(tcp, TCP_USER_TIMEOUT, to: seconds * 1000)
        #endif
    }

    // MARK: - Moving bytes

    /// Returns the count of bytes read: 0 at the end of the stream, and `nil` if none have arrived.
    func read(into buffer: UnsafeMutableRawBufferPointer) throws(TCPError) -> Int? {
        try transfer("receive") { recv(descriptor, buffer.baseAddress, buffer.count, 0) }
    }

    /// Returns the count of bytes written, or `nil` if there is no room.
    func write(_ bytes: ArraySlice<UInt8>) throws(TCPError) -> Int? {
        try transfer("send") { bytes.withUnsafeBytes { send(descriptor, $0.baseAddress, $0.count, Socket.sendFlags) } }
    }

    private func transfer(_ operation: String, _ call: () -> Int) throws(TCPError) -> Int? {
        while true {
            let count: Int = call()
            if count >= 0 { return count }
            if errno == EAGAIN { return nil }
            if errno != EINTR { throw Socket.failure(operation) }
        }
    }

    /// Ends the outgoing stream. If the link has broken, the next read says so.
    func finishWriting() {
        shutdown(descriptor, Int32(SHUT_WR))
    }

    /// Makes closing discard what is unsent, and tell the peer that the link broke.
    func resetOnClose() {
        set(SOL_SOCKET, SO_LINGER, to: linger(l_onoff: 1, l_linger: 0))
    }
}
