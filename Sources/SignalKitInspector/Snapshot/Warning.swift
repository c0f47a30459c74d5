import SwiftSignalKit

extension Inspector {
    /// A likely bug, with all its occurrences at one line.
    public struct Warning: Sendable, Equatable, CustomStringConvertible {
        /// The problems that the inspector looks for. ``Inspector/Options`` holds their limits.
        public enum Kind: String, Sendable, CaseIterable {
            /// A subscription without an error callback has failed.
            case unhandledError
            /// A `combineLatest` is waiting for some of its inputs.
            case waitingForInput
            /// Values are piling up in a stage.
            case growingBacklog
            /// A callback has held the main queue for too long.
            case slowCallback
            /// One cold signal has been running several times at once.
            case duplicateStart

            var rank: Int { Kind.allCases.firstIndex(of: self) ?? 0 }

            var title: String {
                switch self {
                case .unhandledError: "Unhandled error"
                case .waitingForInput: "Waiting for an input"
                case .growingBacklog: "Growing backlog"
                case .slowCallback: "Slow callback"
                case .duplicateStart: "Duplicated work"
                }
            }
        }

        /// Which problem it is.
        public let kind: Kind
        /// The ``Inspector/Subscription/site`` of the subscriptions that have it.
        public let site: String
        /// Describes the worst occurrence.
        public let message: String
        /// How often it has been seen.
        public let count: Int
        /// The ``Inspector/Subscription/id`` of the worst occurrence.
        public let subscriptionID: Int
        let stageID: Int

        /// A heading and the message, safe to print.
        public var description: String {
            "\(kind.title) at \(site.printable)\(count > 1 ? " (\(count) times)" : "")\n  \(message.printable)"
        }
    }
}
