import Foundation

/// The data of the HTML report, in the layout that `Page/model.js` reads.
///
/// The large tables are flat arrays of integers, which are several times as fast to write and to load as objects.
/// Times are microseconds, -1 means none, and text is an index into `strings`.
struct Report: Encodable {
    private struct Warning: Encodable {
        let kind: String
        let title: String
        let message: String
        let site: String
        let count: Int
        let subscription: Int
        let stage: Int
    }

    /// The timelines that do not fit are left out, so that the page stays small enough to open.
    static let eventBudget: Int = 200_000

    private let title: String = ProcessInfo.processInfo.processName
    private let written: Double = (Date().timeIntervalSince1970 * 1000).rounded()
    private let now: Int64
    private let refreshInterval: Double?
    private let includesValues: Bool
    private let warnings: [Warning]
    private let strings: [String]
    private let subscriptions: [Int64]
    private let stages: [Int64]
    private let events: [Int64]

    init(_ snapshot: Inspector.Snapshot, refreshInterval: Double? = nil) {
        now = snapshot.time / 1000
        self.refreshInterval = refreshInterval
        includesValues = snapshot.includesValues
        warnings = snapshot.warnings.map {
            Warning(
                kind: $0.kind.rawValue, title: $0.kind.title, message: $0.message, site: $0.site, count: $0.count,
                subscription: $0.subscriptionID, stage: $0.stageID)
        }
        let tables: ReportTables = ReportTables(snapshot, eventBudget: Report.eventBudget)
        (strings, subscriptions, stages, events) = (tables.strings, tables.subscriptions, tables.stages, tables.events)
    }

    func write(to url: URL) throws {
        let template: [String] = Report.template.components(separatedBy: "/*DATA*/")
        // With no `<` left, no text can end the script element or open a comment in it.
        let json: Data = try JSONEncoder().encode(self).escapingAngleBrackets
        try (Data(template[0].utf8) + json + Data(template[1].utf8)).write(to: url, options: .atomic)
    }

    private static let template: String = {
        let scripts: [[UInt8]] = [
            PackageResources.model_js, PackageResources.warnings_js, PackageResources.table_js,
            PackageResources.graph_js, PackageResources.timeline_js, PackageResources.follow_js,
            PackageResources.main_js,
        ]
        return String(decoding: PackageResources.report_html, as: UTF8.self)
            .replacingOccurrences(of: "/*STYLE*/", with: String(decoding: PackageResources.report_css, as: UTF8.self))
            .replacingOccurrences(of: "/*SCRIPT*/", with: String(decoding: scripts.joined(), as: UTF8.self))
    }()
}

extension Data {
    fileprivate var escapingAngleBrackets: Data {
        var escaped: Data = Data(capacity: count)
        var rest: Data = self
        while let bracket = rest.range(of: Data("<".utf8)) {
            escaped += rest[..<bracket.lowerBound]
            escaped += Data("\\u003c".utf8)
            rest = rest[bracket.upperBound...]
        }
        return escaped + rest
    }
}
