// What a page lacks on a plain address, in an app's own browser.
Object.defineProperty(window, "isSecureContext", { value: false });
delete URL.createObjectURL;
for (const name of ["clipboard", "share", "serviceWorker", "wakeLock"]) delete Navigator.prototype[name];
for (const name of ["subtle", "randomUUID"]) delete Crypto.prototype[name];
