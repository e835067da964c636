BEGIN TRANSACTION;
CREATE TABLE absences (id TEXT PRIMARY KEY, absence TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE captures (
    id TEXT, time TEXT, version TEXT, kind INTEGER, url TEXT, fingerprint INTEGER, size INTEGER,
    UNIQUE (id, time, version)
);
INSERT INTO "captures" VALUES('0efd3b7db84e71984e48e7cdf91bcd96','2024-05-06T07:08:09.000Z','71a907a1f6ffdbda',1,'https://old.test/0',1712853751,110);
INSERT INTO "captures" VALUES('e7f9bffdcca2f6c937effd953f6fb2c0','2024-05-06T07:08:09.000Z','6d9870a8360c2075',1,'https://old.test/1',2407249858,110);
CREATE TABLE finished_inputs (signature TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE hosts (host TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "hosts" VALUES('old.test');
CREATE TABLE progress (
    shard INTEGER, size INTEGER, stats TEXT, gone_size INTEGER, copies_size INTEGER
);
INSERT INTO "progress" VALUES(0,990,'{"fetched": 2, "kept": 2, "text_bytes": 264, "dropped": {}, "errors": {}, "seen": {}, "languages": {"ja": 2}, "encodings": {"utf-8": 2}, "forms": {}, "confidence": {"0.9": 2}, "lengths": {"0": 2}, "opt_outs": {"content-signal": 2}, "gone": {}, "hosts_fetched": {"old.test": 2}, "hosts_kept": {"old.test": 2}, "hosts_text": {"old.test": 264}, "patterns_fetched": {}, "patterns_kept": {}, "timeline": [[1798749330.96, 0, 0], [1798749332.01, 1, 1], [1798749332.02, 2, 2], [1798749332.02, 2, 2]], "samples": {"kept ja": [{"url": "https://old.test/1", "why": "confidence 1.0", "title": "", "text": "\u99c5\u524d\u306e\u56f3\u66f8\u9928\u306f\u6765\u6708\u304b\u3089\u591c\u4e5d\u6642\u307e\u3067\u958b\u304f\u3053\u3068\u306b\u306a\u308a\u307e\u3057\u305f\u3002\u4ed5\u4e8b\u306e\u5e30\u308a\u306b\u3082\u672c\u3092\u501f\u308a\u3089\u308c\u307e\u3059\u3002\u3044"}, {"url": "https://old.test/0", "why": "confidence 1.0", "title": "", "text": "\u99c5\u524d\u306e\u56f3\u66f8\u9928\u306f\u6765\u6708\u304b\u3089\u591c\u4e5d\u6642\u307e\u3067\u958b\u304f\u3053\u3068\u306b\u306a\u308a\u307e\u3057\u305f\u3002\u4ed5\u4e8b\u306e\u5e30\u308a\u306b\u3082\u672c\u3092\u501f\u308a\u3089\u308c\u307e\u3059\u3002\u3042"}]}}',0,0);
CREATE TABLE texts (digest BLOB, exact BLOB, PRIMARY KEY (digest, exact)) WITHOUT ROWID;
INSERT INTO "texts" VALUES(X'1665C35E7AE7AD90C8B60EC4711B199F',X'1665C35E7AE7AD90C8B60EC4711B199F');
INSERT INTO "texts" VALUES(X'2B1CB02B44DA41FBF2107661D8A71DE2',X'2B1CB02B44DA41FBF2107661D8A71DE2');
COMMIT;
PRAGMA user_version = 3;
