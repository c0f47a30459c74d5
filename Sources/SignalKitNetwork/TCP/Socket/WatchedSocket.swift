import Foundation
import SwiftSignalKit

/// Owns a socket, and says when it is ready. Used only on its queue, and must be closed.
///
/// Wait only after a call has found the socket not ready: on Linux, a source reports a hang-up once and then no more.
final class WatchedSocket {
    let socket: Socket
    let queue: Queue
    private var reading: Watch?
    private var writing: Watch?

    /// A source that is suspended except while somebody waits.
    private final class Watch {
        let source: DispatchSourceProtocol
        private var waiter: (() -> Void)?

        /// On Linux, a socket's second source stays silent if the first one has seen a hang-up just before it is
        /// registered. Its first waiter is therefore called at that point, to look for itself.
        init(_ source: DispatchSourceProtocol, isSecond: Bool) {
            self.source = source
            source.setEventHandler(handler: fire)
            if isSecond { source.setRegistrationHandler(handler: fire) }
        }

        private func fire() {
            guard let ready = waiter.take() else { return }
            source.suspend()
            ready()
        }

        func wait(_ ready: @escaping () -> Void) {
            if replace(&waiter, with: ready) == nil { source.resume() }
        }

        func cancel(in group: DispatchGroup) {
            group.enter()
            source.setCancelHandler { group.leave() }
            source.cancel()
            if waiter.take() == nil { source.resume() }
        }
    }

    init(_ socket: Socket, queue: Queue) {
        self.socket = socket
        self.queue = queue
    }

    /// Calls `ready` once, in place of whoever was waiting. Except for a socket's first wait, that may be too early.
    func whenReadable(_ ready: @escaping () -> Void) {
        reading =
            reading
            ?? Watch(
                DispatchSource.makeReadSource(fileDescriptor: socket.descriptor, queue: queue.queue),
                isSecond: writing != nil)
        reading?.wait(ready)
    }

    /// As `whenReadable`.
    func whenWritable(_ ready: @escaping () -> Void) {
        writing =
            writing
            ?? Watch(
                DispatchSource.makeWriteSource(fileDescriptor: socket.descriptor, queue: queue.queue),
                isSecond: reading != nil)
        writing?.wait(ready)
    }

    /// Closes the descriptor once Dispatch has let go of it, so that its number cannot be reused too early.
    func close(then done: @escaping () -> Void = {}) {
        let cancellations: DispatchGroup = DispatchGroup()
        reading.take()?.cancel(in: cancellations)
        writing.take()?.cancel(in: cancellations)
        let finish: DispatchWorkItem = DispatchWorkItem { [socket] in
            Foundation.close(socket.descriptor)
            done()
        }
        cancellations.notify(queue: queue.queue, work: finish)
    }
}
