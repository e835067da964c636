BEGIN TRANSACTION;
CREATE TABLE absences (id TEXT PRIMARY KEY, absence TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "absences" VALUES('214256a48712347d73a909c1ce6d8a74','["2026-12-31T20:35:17.895Z", "HTTP 404", "", [0, 0, false, false]]');
CREATE TABLE captures (
    id TEXT, time TEXT, version TEXT, kind INTEGER, url TEXT, fingerprint INTEGER, size INTEGER,
    UNIQUE (id, time, version)
);
INSERT INTO "captures" VALUES('bb27748362659c30a8d2edb50f33e858','2026-12-31T20:35:17.755Z','0d11f7fbd96403bf',1,'http://old.test/0',1712853751,110);
INSERT INTO "captures" VALUES('7c8955dc03df0b27731df74d949452b9','2026-12-31T20:35:17.889Z','c052a25159636c20',1,'http://old.test/1',2407249858,110);
CREATE TABLE finished_inputs (signature TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE hosts (host TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "hosts" VALUES('old.test');
CREATE TABLE progress (
    shard INTEGER, size INTEGER, stats TEXT, gone_size INTEGER, copies_size INTEGER
);
INSERT INTO "progress" VALUES(0,960,'{"fetched": 4, "kept": 2, "text_bytes": 264, "dropped": {"probe": 1, "sitemap": 1}, "errors": {}, "seen": {}, "languages": {"ja": 2}, "encodings": {"utf-8": 2}, "forms": {}, "confidence": {"0.9": 2}, "lengths": {"0": 2}, "opt_outs": {}, "gone": {}, "hosts_fetched": {"old.test": 4}, "hosts_kept": {"old.test": 2}, "hosts_text": {"old.test": 264}, "patterns_fetched": {"http://old.test/*": 3}, "patterns_kept": {"http://old.test/*": 2}, "timeline": [[1798749317.34, 0, 0], [1798749317.34, 0, 0], [1798749317.9, 4, 2]], "samples": {"kept ja": [{"url": "http://old.test/0", "why": "confidence 1.0", "title": "", "text": "\u99c5\u524d\u306e\u56f3\u66f8\u9928\u306f\u6765\u6708\u304b\u3089\u591c\u4e5d\u6642\u307e\u3067\u958b\u304f\u3053\u3068\u306b\u306a\u308a\u307e\u3057\u305f\u3002\u4ed5\u4e8b\u306e\u5e30\u308a\u306b\u3082\u672c\u3092\u501f\u308a\u3089\u308c\u307e\u3059\u3002\u3042"}, {"url": "http://old.test/1", "why": "confidence 1.0", "title": "", "text": "\u99c5\u524d\u306e\u56f3\u66f8\u9928\u306f\u6765\u6708\u304b\u3089\u591c\u4e5d\u6642\u307e\u3067\u958b\u304f\u3053\u3068\u306b\u306a\u308a\u307e\u3057\u305f\u3002\u4ed5\u4e8b\u306e\u5e30\u308a\u306b\u3082\u672c\u3092\u501f\u308a\u3089\u308c\u307e\u3059\u3002\u3044"}], "probe": [{"url": "http://old.test/langfilter-checks-that-this-page-is-missing", "why": "", "title": "", "text": ""}], "sitemap": [{"url": "http://old.test/sitemap.xml", "why": "", "title": "", "text": ""}]}}',0,0);
CREATE TABLE texts (digest BLOB, exact BLOB, PRIMARY KEY (digest, exact)) WITHOUT ROWID;
INSERT INTO "texts" VALUES(X'1665C35E7AE7AD90C8B60EC4711B199F',X'1665C35E7AE7AD90C8B60EC4711B199F');
INSERT INTO "texts" VALUES(X'2B1CB02B44DA41FBF2107661D8A71DE2',X'2B1CB02B44DA41FBF2107661D8A71DE2');
COMMIT;
PRAGMA user_version = 3;
