S: string A-Z 3
