BEGIN TRANSACTION;
CREATE TABLE gates (name TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "gates" VALUES('upgrade','[{},[]]');
CREATE TABLE lanes (
    origin TEXT, lane INTEGER, position REAL, key INTEGER, PRIMARY KEY (origin, lane, position, key)
) WITHOUT ROWID;
CREATE TABLE notes (name TEXT PRIMARY KEY, note TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO "notes" VALUES('options','{"refresh": 0.0, "render": false, "pdf": false, "focus": true, "delay": 0.0, "discover": false, "include": [], "exclude": [], "max_pages_per_host": null, "follow_traps": false, "follow_nofollow": false, "max_depth": null, "max_time": 80.0, "concurrency": 32, "host_concurrency": 8, "obey_robots": true, "robots_agent": "langfilter", "sockets": 13291}');
INSERT INTO "notes" VALUES('size','0');
INSERT INTO "notes" VALUES('version','3');
CREATE TABLE origins (name TEXT PRIMARY KEY, state TEXT NOT NULL);
INSERT INTO "origins" VALUES('http://old.test','["http://old.test",{"lanes":[[0,"/",0,0,1,1.0,0,0],[6,"/",0,0,0,0,0,0],[2,"/",0,0,5,1.2,0,0],[21,"",0,0,3,1,0,0],[23,"",0,0,0,0,0,0],[22,"",0,0,0,0,0,0],[20,"",0,0,0,0,0,0]],"patterns":{"/*":[0,true,1635112686]},"pushed":13,"pages":6,"is_seed":true},{"served_at":1798749326.0616035,"answered_at":1798749326.067772,"is_prompt":true,"ready_at":1798749326.067772,"robots_expire_at":1798835725.9088528,"reservations_read_at":1798749325.912969},{},{"has_texts":true,"controls":[[842867232301537731,1712853751],[164067424864636483,1757649605],[560862383497408690,570676539],[565547091844107357,1635112686]],"repeats":{"1712853751":[1,[842867232301537731],false],"2407249858":[1,[560862383497408690],false],"2261646313":[1,[978958488777828264],false],"1757649605":[1,[164067424864636483],false],"570676539":[1,[560862383497408690],false],"1635112686":[2,[12759012491801815,565547091844107357],false]},"is_probed":true}]');
CREATE TABLE robots (origin TEXT PRIMARY KEY, rules TEXT NOT NULL);
INSERT INTO "robots" VALUES('http://old.test','');
INSERT INTO "robots" VALUES('http://old.test/.well-known/tdmrep.json','');
CREATE TABLE scope (site TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO "scope" VALUES('old.test');
CREATE TABLE turns (origin TEXT PRIMARY KEY, due REAL, priority REAL) WITHOUT ROWID;
CREATE TABLE urls (key INTEGER PRIMARY KEY, entry TEXT NOT NULL);
INSERT INTO "urls" VALUES(12759012491801815,'[3,"http://old.test/2",12759012491801815,0,2,2,"http://old.test/1",2,0,0,0,0,0,false,0,3,0,false,true,1798749326.05334,"unchanged","",0,false,1,"","","","",false,true,"fb4e281863147d59 html 0.0",1635112686,110]');
INSERT INTO "urls" VALUES(149785826022204231,'[3,"http://old.test/sitemap.xml",149785826022204231,1,6,1,"",null,0,0,0,0,0,false,0,4,0,false,true,1798749326.067772,"missing","sitemap",0,false,1,"","","","",false,false,"none"]');
INSERT INTO "urls" VALUES(164067424864636483,'[3,"http://old.test/4",164067424864636483,0,2,3,"http://old.test/3",2,0,0,0,0,0,false,0,5,0,false,true,1798749326.0498078,"unchanged","",0,false,1,"","","","",false,true,"287060148567307e html 0.0",1757649605,110]');
INSERT INTO "urls" VALUES(560862383497408690,'[3,"http://old.test/1",560862383497408690,0,2,1,"http://old.test/0",0,0,0,0,0,0,false,0,3,0,false,true,1798749326.054158,"changed","",1,false,0,"","","","",false,true,"857b8220d330ad4f html 0.0",570676539,112]');
INSERT INTO "urls" VALUES(565547091844107357,'[3,"http://old.test/copy",565547091844107357,0,2,2,"http://old.test/1",3,0,0,0,0,0,false,0,2,0,false,true,1798749326.060874,"duplicate","",0,false,0,"","","","",false,true,"fb4e281863147d59 html 0.0",1635112686,110]');
INSERT INTO "urls" VALUES(842867232301537731,'[3,"http://old.test/0",842867232301537731,0,0,0,"",null,0,0,0,0,0,false,0,6,0,false,true,1798749326.0425856,"unchanged","",0,false,1,"","","","",false,true,"0d11f7fbd96403bf html 0.0",1712853751,110]');
INSERT INTO "urls" VALUES(978958488777828264,'[3,"http://old.test/3",978958488777828264,0,2,3,"http://old.test/2",2,0,0,0,0,0,false,0,3,0,false,true,1798749326.051381,"redirect","",0,false,0,"http://old.test/4","","","",false,false,"none"]');
CREATE INDEX turns_in_order ON turns (due, priority);
COMMIT;
PRAGMA user_version = 3;
