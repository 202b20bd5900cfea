<Autodesk_Cache_File><cacheType Type="OneFilePerFrame" Format="mcc"/></Autodesk_Cache_File>
